"""256 words that are easy to read aloud, for codes and fingerprints.

Their order is part of the protocol: a fingerprint's byte is an index into this list.
"""

_WORDS = """
    acorn actor agent album amber anchor angel ankle apple apron arrow atlas attic autumn bacon
    badge bagel bamboo banjo barrel basket beacon beaver bishop blanket bottle branch bridge
    bronze bubble bucket butter button cabin cactus camel candle canoe canyon carpet carrot
    castle cello chalk cherry chimney circus cliff clock cloud clover cobra cocoa comet copper
    cotton cousin crayon cricket crystal daisy dancer delta denim diamond doctor dolphin donkey
    dragon drum eagle echo elbow engine fabric falcon feather ferry fiddle finger flag flute
    forest fossil fountain fox frog galaxy garden garlic gecko ginger giraffe glacier glove
    goose grape gravel guitar hammer hamster harvest hazel helmet heron hippo honey hotel igloo
    island ivory jacket jaguar jelly jigsaw jungle kayak kettle kitten kiwi koala ladder lagoon
    lamp lantern laser lemon lentil lily lion lizard llama lobster lotus magnet mango maple
    marble meadow melon mirror monkey mosaic muffin mustard napkin nectar needle nickel noodle
    nutmeg oasis ocean olive onion opera orange orbit orchid otter oven owl oyster paddle palace
    panda paper parrot peach peanut pebble pencil penguin pepper piano pickle pigeon pillow
    pilot pirate pizza planet plum pocket pony potato pretzel pumpkin puppy puzzle quartz quilt
    rabbit radio radish rainbow raven ribbon river robot rocket ruby saddle salad salmon sandal
    scarf shadow shark shovel silver sketch sofa spider spinach sponge spoon squid statue sugar
    summer sunset swan teapot temple tennis thunder ticket tiger toast tomato torch tractor
    trumpet tulip tunnel turtle umbrella uncle valley velvet violin volcano waffle wagon walnut
    walrus whistle willow window winter wizard wolf yellow yoga zebra
"""

WORDS = tuple(_WORDS.split())

from p2p.kit.interface import GameReport

REPORT = GameReport(
    duties={"begin": "an Entry", "take": "a take"}, won_by={"last-die": "with the last die"}
)

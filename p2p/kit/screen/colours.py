"""The styles of text, by what they mean. The app's theme gives them their colours."""

# Colour only ever repeats what a mark, a word or reverse video already says.
ACCENT = "$accent"
STRONG = "bold $accent"
GOOD = "bold $success"
BAD = "bold $error"
QUIET = "$foreground-muted"
CHAT = "italic $primary"
FELT = "$secondary"
KEY = "bold reverse $primary"
CHOSEN = "bold reverse $accent"

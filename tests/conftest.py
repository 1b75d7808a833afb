import gc
import os
import signal
from functools import lru_cache

from protocol.crypto import private, signatures

# Hundreds of processes start in these tests, and each would otherwise compile the whole program.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# The tests read a program's output as UTF-8, and Windows would write it in a code page.
if os.name == "nt":
    os.environ["PYTHONIOENCODING"] = "utf-8"

# Under nohup or in the background these are ignored, and children would inherit that. A handler
# that does nothing protects this process as well, but is not inherited.
for name in ("SIGHUP", "SIGINT"):
    number = getattr(signal, name, None)
    if number and signal.getsignal(number) == signal.SIG_IGN:
        signal.signal(number, lambda *_: None)

# Tests make many small objects, and the default collector would look at them far too often.
gc.set_threshold(100_000)

# In memory, every seat of a table checks the same bytes. Each answer is still the real one.
for module, name in ((signatures, "verify"), (signatures, "is_weak"), (private, "is_weak")):
    setattr(module, name, lru_cache(4096)(getattr(module, name)))

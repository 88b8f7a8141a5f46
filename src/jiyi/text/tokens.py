"""How much of a prompt a text takes, without any provider's tokenizer."""

import math

# DeepSeek's published rule of thumb.
_PER_LATIN_CHARACTER, _PER_CHINESE_CHARACTER = 0.3, 0.6


def estimate_tokens(text: str) -> int:
    chinese = (len(text.encode()) - len(text)) // 2  # each takes three bytes
    latin = max(len(text) - chinese, 0)
    return math.ceil(latin * _PER_LATIN_CHARACTER + chinese * _PER_CHINESE_CHARACTER)

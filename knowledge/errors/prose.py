import re


def prose_of(text: str) -> str:
    lines = (line.strip() for line in text.split("\n"))
    return "\n".join(line for line in lines if line and len(re.findall(r"[^A-Za-z ,.'’?]", line)) < 0.08 * len(line))

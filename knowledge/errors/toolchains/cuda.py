"""nvcc, ptxas, nvlink and the CUDA run time."""

import re

from knowledge.errors.paste import Paste
from knowledge.errors.patterns import compiled
from knowledge.errors.rules import Finding, Rule, Toolchain, wrapper


def _diagnostic(finding: Finding, _: re.Match[str], paste: Paste) -> None:
    """nvcc indents the source below its message. CMake, quoting it, wraps the message and indents every line alike."""
    finding.last = paste.run_end(finding.at, compiled(r"\s{2,}\S"), 12)
    if compiled(r"  \S").match(paste[finding.at]):
        last = paste.run_end(finding.at, compiled(r"  (?!.*\(\d+\): |\d+ errors? )\S[^;{}]*$"), 6)
        if last > finding.at:
            finding.statement += f" {paste.joined(finding.at + 1, last)}"
            finding.quote = paste.joined(finding.at, last)


TOOLCHAIN = Toolchain(
    "nvcc",
    lines=[
        Rule(
            "nvcc |ptxas |nvlink |fatbinary ",
            r"\b(?:nvcc|ptxas|nvlink|fatbinary)(?: \S+, line \d+;)? +(?:fatal|error) *: (?P<what>.+)",
        ),
        Rule(
            "): error|): catastrophic|): internal error",
            r"\.(?:cu|cuh|h|hpp|inl|cpp|cc)\(\d+\): (?:catastrophic "
            r"|internal )?error(?: #(?P<code>[\w-]+))?: (?P<what>.+)",
            refine=_diagnostic,
        ),
        Rule("): warning #", r"\(\d+\): warning #(?P<code>[\w-]+): (?P<what>.+)", role="warning", score=0.3),
    ],
    phrases=[
        Rule("unsupported gpu architecture", r"(?P<what>Unsupported gpu architecture '(?P<name>\w+)')"),
        Rule("cuda out of memory", r"(?P<what>CUDA out of memory)", tool="cuda"),
        Rule("cuda error: ", r"(?P<what>CUDA error: [a-z][\w -]+)", tool="cuda"),
        Rule(
            "cuda_error_|cudaerror|cudnn_status_|cublas_status_",
            r"\b(?P<name>CUDA_ERROR_\w+|cudaError[A-Z]\w+|CU(?:DNN|BLAS)_STATUS_(?!SUCCESS)\w+)",
            score=0.8,
            tool="cuda",
        ),
        wrapper(
            "detected in the compilation|assembly aborted",
            r"(?P<what>errors? detected in the compilation|Ptx assembly aborted)",
        ),
    ],
)

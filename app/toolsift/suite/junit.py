"""A suite's results as JUnit XML, which CI services show."""

import re
from collections.abc import Sequence
from xml.etree import ElementTree as ET

from toolsift.suite.evaluation import Status, SuiteResult
from toolsift.suite.verdict import Verdict

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _xml_safe(text: str) -> str:
    """XML has no way to write these characters, even as references."""
    return _NOT_XML.sub(lambda match: ascii(match[0])[1:-1], text)


def junit_xml(verdict: Verdict) -> str:
    """A test suite for each host, with the results after the change."""
    root = ET.Element("testsuites", _counts([each.after for each in verdict.by_host]))
    for each in verdict.by_host:
        _add_suite(root, each.after)
    ET.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ET.tostring(root, encoding="unicode")}\n'


def _counts(suites: Sequence[SuiteResult]) -> dict[str, str]:
    tests = sum(len(each.cases) for each in suites)
    failures = sum(each.total - each.passed for each in suites)
    return {"tests": str(tests), "failures": str(failures), "errors": "0"}


def _add_suite(root: ET.Element, results: SuiteResult) -> None:
    name = _xml_safe(f"toolsift.{results.ranker.profile.id}")
    suite = ET.SubElement(root, "testsuite", _counts([results]), name=name, skipped=str(results.live_only))
    for case, result in zip(results.cases, results.by_case, strict=True):
        element = ET.SubElement(suite, "testcase", name=_xml_safe(case.id), classname=name)
        if result.status is Status.LIVE_ONLY:
            ET.SubElement(element, "skipped", message=result.reason)
        elif not result.passed:
            # The type stays that of the status, which scripts read. The message says if it is unconfirmed.
            failure = ET.SubElement(element, "failure", message=_xml_safe(result.reason), type=result.status.value)
            failure.text = _xml_safe(f"Prompt: {case.prompt}\n{result.reason}")

"""A suite's results as JUnit XML, which CI services show."""

import re
from xml.etree import ElementTree as ET

from toolsift.suite.evaluation import Status, SuiteResult

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _xml_safe(text: str) -> str:
    """XML has no way to write these characters, even as references."""
    return _NOT_XML.sub(lambda match: ascii(match[0])[1:-1], text)


def junit_xml(results: SuiteResult, profile_id: str) -> str:
    name = _xml_safe(f"toolsift.{profile_id}")
    counts = {"tests": len(results.cases), "failures": results.total - results.passed, "errors": 0}
    attributes = {key: str(count) for key, count in counts.items()}
    root = ET.Element("testsuites", attributes)
    suite = ET.SubElement(root, "testsuite", attributes, name=name, skipped=str(results.live_only))
    for case, result in zip(results.cases, results.by_case, strict=True):
        element = ET.SubElement(suite, "testcase", name=_xml_safe(case.id), classname=name)
        if result.status is Status.LIVE_ONLY:
            ET.SubElement(element, "skipped", message=result.reason)
        elif not result.passed:
            failure = ET.SubElement(element, "failure", message=_xml_safe(result.reason), type=result.status.value)
            failure.text = _xml_safe(f"Prompt: {case.prompt}\n{result.reason}")
    ET.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ET.tostring(root, encoding="unicode")}\n'

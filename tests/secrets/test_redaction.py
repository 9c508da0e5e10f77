from toolsift.secrets.redaction import Redactor


def test_a_value_is_masked_in_its_escaped_forms_too():
    redactor = Redactor()
    redactor.add('p@ss "word"')
    assert redactor.clean('p@ss "word", p%40ss%20%22word%22, p@ss \\"word\\"') == "***, ***, ***"


def test_a_value_that_was_typed_with_escapes_is_masked_without_them():
    redactor = Redactor()
    redactor.add(r"hun\\\"ter\u0032")
    redactor.add("sword%40fish")
    assert redactor.clean('hun"ter2 sword@fish') == "*** ***"


def test_overlapping_secrets_leave_nothing_and_short_ones_spare_other_words():
    redactor = Redactor()
    for value in ("abcdefgh12", "gh12345678", "cat", "1", ""):
        redactor.add(value)
    assert redactor.clean("abcdefgh12345678 cat catalogue 1") == "*** *** catalogue 1"

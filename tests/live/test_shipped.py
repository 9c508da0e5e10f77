from toolsift.live.example import example_suite


def test_five_scenarios_over_a_catalogue_that_fits_a_small_model():
    catalogue, cases = example_suite()
    assert [case.id for case in cases] == [
        "A_obvious_single",
        "B_vague_paraphrased",
        "C_multi_tool_chain",
        "D_core_plus_deferred",
        "E_no_tool_needed",
    ]
    assert not catalogue.problems
    assert sum(tool.estimated_tokens for tool in catalogue) < 1800
    for case in cases:
        assert set(case.results) == set(case.expected)
        assert all(catalogue.find(name) for name in (*case.expected, *case.core))
    assert cases[1].expected == ("evt_create",)
    assert set(cases[3].expected) - set(cases[3].core) == {"slack_send_message"}

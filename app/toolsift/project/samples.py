"""A sample as the window shows it."""

from toolsift.catalogue.samples import Sample, SamplePrompt
from toolsift.project.opening import sample_project
from toolsift.project.project import Project


def opened_sample(sample: Sample) -> Project:
    project = sample_project(sample)
    try_prompt(project, sample.prompts[0])
    return project


def try_prompt(project: Project, prompt: SamplePrompt) -> None:
    """Rank it, with the star on the tool that should win."""
    project.choose(None)
    project.set_prompt(prompt.text)
    if prompt.star and project.working.star is None:
        for slot in project.catalogue.base.matching(prompt.star):
            project.set_star(project.catalogue.key(slot))

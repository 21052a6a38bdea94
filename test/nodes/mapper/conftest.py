import pytest

from roadseg_ros.nodes.harness.survey import Survey
from roadseg_ros.synthetic import Flight


@pytest.fixture
def survey_of(graph):
    """Starts a mapper that is ready for a short, small flight."""

    def start(tilt=45.0, **options):
        flight = Flight(size=(480, 270), length=100, fps=4, tilt=tilt)
        survey = Survey(graph, flight, **options)
        survey.connect()
        return survey

    return start

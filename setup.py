"""Installs the library and the `roadseg` command for people with no ROS. colcon uses CMake."""

from pathlib import Path
from xml.etree import ElementTree

from setuptools import find_packages, setup

ROOT = Path(__file__).parent
MANIFEST = ElementTree.parse(ROOT / "package.xml")


def requirements(name: str) -> list[str]:
    lines = (ROOT / "scripts/requirements" / f"{name}.txt").read_text().splitlines()
    return [line for line in lines if line and not line.startswith("#")]


setup(
    name="roadseg_ros",
    version=MANIFEST.findtext("version"),
    description=MANIFEST.findtext("description"),
    license="Apache-2.0",
    python_requires=">=3.10",
    packages=[*find_packages(include=["roadseg_ros*"]), "roadseg_ros.models"],
    package_dir={"roadseg_ros.models": "models"},
    package_data={
        "roadseg_ros": ["py.typed"],
        "roadseg_ros.models": ["*"],
        "roadseg_ros.teach": ["static/*"],
    },
    install_requires=["numpy>=1.21", "opencv-python-headless>=4.5", *requirements("tools")],
    extras_require={"neural": requirements("neural")},
    entry_points={"console_scripts": ["roadseg = roadseg_ros.cli:main"]},
)

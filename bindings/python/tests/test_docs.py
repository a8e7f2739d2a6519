"""The examples of the manual, the docstrings and the notebook give what they show."""

import doctest

import fewest
import nbformat
import pytest
from nbclient import NotebookClient


@pytest.mark.parametrize("page", ["docs/python.md"])
def test_manual(repository, page):
    results = doctest.testfile(str(repository / page), module_relative=False, encoding="utf-8")
    assert results.failed == 0 < results.attempted


@pytest.mark.parametrize("module", [fewest, fewest._puzzle])
def test_docstrings(module):
    results = doctest.testmod(module)
    assert results.failed == 0 < results.attempted


def test_notebook(repository):
    notebook = nbformat.read(repository / "examples/classics.ipynb", as_version=4)
    NotebookClient(notebook).execute()
    shown = [output.data for cell in notebook.cells for output in cell.get("outputs", []) if "data" in output]
    kinds = [sorted(data.keys() - {"text/plain"}) for data in shown]
    assert kinds == [["image/svg+xml"], ["text/html"], ["image/svg+xml"], ["image/svg+xml"]]

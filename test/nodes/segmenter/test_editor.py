import pytest
from scenes import ROAD_BOX, scene, taught

from roadseg_ros import Model, ModelError, SampleError
from roadseg_ros.nodes.segmenter.editor import Editor
from roadseg_ros.nodes.segmenter.folders import ModelFolders


def opened(source="empty", node="/uav/roadseg", resume=True, **tuning):
    return Editor(ModelFolders(node), str(source), resume=resume, tuning=tuning)


def add_one(editor):
    editor.edit(lambda model: model.add_sample(scene(), box=ROAD_BOX))
    assert not editor.unsaved
    return editor


def ended(editor):
    editor.store.close()
    return editor


def count(editor):
    return len(ended(editor).model.samples)


def test_edits_are_kept_by_node_and_by_model():
    ended(add_one(opened()))
    assert [count(opened()), count(opened("general"))] == [1, 0]
    assert count(opened(node="/uav_roadseg")) == count(opened(node="/uav/roadseg/empty")) == 0


def test_a_run_that_does_not_resume_keeps_its_edits_apart_and_deletes_nothing():
    ended(add_one(opened()))
    apart = opened(resume=False)
    assert count(add_one(add_one(apart))) == 2
    assert count(opened()) == 1
    assert count(opened(apart.store.journal.folder)) == 2


def test_a_second_node_of_the_same_name_does_not_write_over_the_first():
    first = add_one(opened())
    second = add_one(add_one(opened()))
    assert "another node of this name" in second.store.warnings[0]
    ended(first)
    assert count(opened()) == 1


def test_the_loaded_file_is_never_written():
    path = ended(add_one(opened())).save("site", overwrite=False)
    content = path.read_bytes()
    editor = add_one(opened("site"))
    with pytest.raises(ModelError, match="is the file that was loaded"):
        editor.save("site", overwrite=True)
    assert path.read_bytes() == content


def test_a_replaced_file_is_not_hidden_by_old_edits(tmp_path):
    Model().save(tmp_path / "site.npz")
    ended(add_one(opened(tmp_path / "site.npz")))
    taught(Model()).save(tmp_path / "site.npz")
    editor = opened(tmp_path / "site.npz")
    assert count(editor) == 2
    assert count(opened(editor.store.warnings[0].partition("model:=")[2].split()[0])) == 1


def test_a_restart_resumes_the_model_loaded_in_flight_and_the_one_before_survives():
    editor = add_one(opened())
    kept = editor.load("brick")
    assert editor.load("asphalt") is None
    assert editor.model.revision == 3
    assert len(list(kept.parent.iterdir())) == 2
    ended(editor)
    assert opened().model.state.prior.digest == Model.load("asphalt").state.prior.digest
    assert count(opened(kept)) == 1


def test_damaged_edits_are_reported_and_left_alone():
    manifest = ended(add_one(opened())).store.journal.folder / "manifest.json"
    manifest.write_text("{")
    editor = add_one(opened())
    assert "not resumed" in editor.store.warnings[0]
    assert manifest.read_text() == "{"
    assert count(editor) == count(opened()) == 1


def test_parameters_reach_a_saved_file_but_not_the_next_run():
    editor = ended(add_one(opened(method="hs", threshold=0.7)))
    assert Model.load(editor.save("tuned", overwrite=False)).settings["threshold"] == 0.7
    resumed = opened().model
    assert (resumed.method, resumed.settings) == (Model().method, Model().settings)


def test_a_refused_edit_changes_nothing():
    editor = add_one(opened())
    before = editor.model
    with pytest.raises(SampleError):
        editor.edit(lambda model: (model.reset(), model.remove_sample(99)))
    assert editor.model is before
    assert count(editor) == 1


@pytest.mark.parametrize(
    "name", ["../x", "/tmp/x", "a/b", "a\\b", "..", ".x", "~", " ", "a\nb", "é" * 99]
)
def test_a_name_cannot_leave_the_model_folders(name):
    editor = opened()
    for use in (editor.load, lambda name: editor.save(name, overwrite=True)):
        with pytest.raises(ModelError, match="plain file name"):
            use(name)

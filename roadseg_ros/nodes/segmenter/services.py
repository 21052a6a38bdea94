"""The services that teach, save and load, and the latched `~/model` that follows them."""

from __future__ import annotations

import traceback
from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile

from ...errors import ModelError, RoadsegError
from ...model import Model
from ...msg import ModelInfo
from ...settings import SETTINGS
from ...srv import AddSample, EditModel, GetModel, LoadModel, RemoveSample, SaveModel
from ..model_transfer import model_reply
from ..parameters import Parameters
from ..stamps import exact_stamp
from .editor import Editor
from .history import FrameHistory
from .model_info import model_info
from .requests import add_sample_arguments

Handler = Callable[[Editor, Any], Any]


class Services:
    """editor: None while the node is unconfigured."""

    def __init__(self, node: Node, parameters: Parameters, history: FrameHistory) -> None:
        self.editor: Editor | None = None
        self._log, self._parameters, self._history = node.get_logger(), parameters, history
        latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self._model = node.create_publisher(ModelInfo, "~/model", latched)
        handlers: dict[str, tuple[Any, Handler]] = {
            "add_sample": (AddSample, self._add_sample),
            "remove_sample": (RemoveSample, self._remove_sample),
            "undo": (EditModel, self._undo),
            "reset": (EditModel, self._reset),
            "load_model": (LoadModel, self._load_model),
            "save_model": (SaveModel, self._save_model),
            "get_model": (GetModel, self._get_model),
        }
        for name, (service_type, handler) in handlers.items():
            node.create_service(service_type, f"~/{name}", partial(self._answer, name, handler))

    def add_sample(self, request: AddSample.Request) -> AddSample.Response:
        return self._answer("add_sample", self._add_sample, request, AddSample.Response())

    def announce(self) -> None:
        self._model.publish(model_info(self.editor) if self.editor else ModelInfo())

    def show_tuning(self) -> None:
        """Make the parameters tell the model's method and settings."""
        if self.editor:
            state = self.editor.model.state
            settings = {name: state.setting(name) for name in SETTINGS}
            self._parameters.show({"method": state.method, **settings})

    def _answer(self, name: str, handler: Handler, request: Any, refusal: Any) -> Any:
        try:
            if self.editor is None:
                raise ModelError("the node is not configured, so it has no model")
            return handler(self.editor, request)
        except RoadsegError as error:
            refusal.message = str(error)
            self._log.warning(f"{name} refused: {error}")
        except Exception as error:
            refusal.message = f"{name} failed: {error!r:.200}"
            self._log.error(traceback.format_exc())
        if self.editor and hasattr(refusal, "revision"):
            refusal.revision = self.editor.model.revision
        return refusal

    def _edited(self, editor: Editor, service_type: Any, message: str, **fields: Any) -> Any:
        self.announce()
        if editor.unsaved:
            message += f", but it is NOT saved: {editor.unsaved}"
        self._log.info(message)
        return service_type.Response(
            success=True,
            saved=not editor.unsaved,
            message=message,
            revision=editor.model.revision,
            **fields,
        )

    def _add_sample(self, editor: Editor, request: Any) -> Any:
        stamp, arguments = add_sample_arguments(request, self._history, self._parameters)
        sample_id = editor.edit(lambda model: model.add_sample(**arguments))
        target = editor.model.samples[-1].target
        sign = "positive" if request.positive else "negative"
        message = (
            f"added {sign} sample {sample_id} of {target!r} from the frame at {stamp / 1e9:.3f}"
        )
        return self._edited(editor, AddSample, message, id=sample_id, stamp=exact_stamp(stamp))

    def _remove_sample(self, editor: Editor, request: Any) -> Any:
        editor.edit(lambda model: model.remove_sample(request.id))
        return self._edited(editor, RemoveSample, f"removed sample {request.id}")

    def _undo(self, editor: Editor, request: Any) -> Any:
        editor.edit(Model.undo)
        return self._edited(editor, EditModel, "took back the last edit")

    def _reset(self, editor: Editor, request: Any) -> Any:
        editor.edit(Model.reset)
        return self._edited(editor, EditModel, "removed every sample")

    def _load_model(self, editor: Editor, request: Any) -> Any:
        kept = editor.load(request.name)
        self.show_tuning()
        note = f" (the edits of the model before stay in {kept})" if kept else ""
        return self._edited(editor, LoadModel, f"loaded {request.name!r}{note}")

    def _save_model(self, editor: Editor, request: Any) -> Any:
        path = editor.save(request.name, overwrite=request.overwrite)
        self._log.info(message := f"saved the model as {path}")
        return SaveModel.Response(success=True, message=message, path=str(path))

    def _get_model(self, editor: Editor, request: Any) -> Any:
        return model_reply(editor.model.state, request.known)

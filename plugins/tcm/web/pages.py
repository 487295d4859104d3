"""The explorer's files. One document serves every page, and its script picks by the address."""

from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse, HTMLResponse
from fastapi.staticfiles import StaticFiles

from tcm.errors import NotFoundError
from tcm.web.current import TheWorkspace
from tcm.workspace import Workspace

_STATIC = Path(__file__).with_name("static")
# A report is one file with its styles and pictures inside, and needs no script.
_REPORT_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'; "
    "base-uri 'none'; form-action 'none'"
)

STATIC_FILES = StaticFiles(directory=_STATIC)
router = APIRouter()


@router.get("/")
@router.get("/tree")
@router.get("/user")
@router.get("/try")
@router.get("/judge")
@router.get("/report")
def page() -> FileResponse:
    return FileResponse(_STATIC / "index.html")


@router.get("/reports/{name}.html")
def report(name: str, workspace: TheWorkspace) -> HTMLResponse:
    file = reports(workspace).get(name)
    if file is None:
        raise NotFoundError(f"There is no report named {name!r}.")
    return HTMLResponse(file.read_bytes(), headers={"Content-Security-Policy": _REPORT_POLICY})


def reports(workspace: Workspace) -> dict[str, Path]:
    folders = (workspace.current, workspace.held, workspace.comparison)
    return {folder.name: file for folder in folders if (file := folder / "report.html").exists()}

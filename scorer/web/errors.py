"""Turns every refusal into `{"error": "..."}` with a fitting status."""

from dataclasses import asdict

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from scorer.batches.uploads import NoSuchBatchError
from scorer.live.camera import CameraTakenError
from scorer.live.moves import ConflictError
from scorer.rules import IllegalMoveError
from scorer.storage import NoSuchGameError, StorageError
from scorer.teaching.examples.review import StaleLabelsError
from vision.common.errors import SwineherdError

_STATUSES = (
    ((NoSuchGameError, NoSuchBatchError), 404),
    ((IllegalMoveError, CameraTakenError, StaleLabelsError), 409),
    (StorageError, 503),
)


def explain_errors(app: FastAPI) -> None:
    kinds = SwineherdError, HTTPException, ValidationError, RequestValidationError, ClientDisconnect
    for kind in kinds:
        app.add_exception_handler(kind, _explain)


async def _explain(_: Request, error: Exception) -> JSONResponse:
    match error:
        case ConflictError():
            return JSONResponse({"error": str(error), **asdict(error.conflict)}, 409)
        case HTTPException():
            return JSONResponse({"error": error.detail}, error.status_code, error.headers)
        case ValidationError() | RequestValidationError():
            first = error.errors()[0]
            where = ".".join(map(str, first["loc"])) or "the request"
            why = first["msg"].removeprefix("Value error, ")
            return JSONResponse({"error": f"{where}: {why}"[:300]}, 422)
    status = next((code for kinds, code in _STATUSES if isinstance(error, kinds)), 422)
    return JSONResponse({"error": str(error)}, status)

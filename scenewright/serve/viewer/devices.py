"""What an operator must know of a twin besides its values: the broker, stale devices and waiting commands."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scenewright.twin.twin import Twin

MOST_STALE_MARKED = 10_000


def devices_of(twin: "Twin", may_decide: bool) -> dict[str, Any]:
    """Only one who `may_decide` gets the command that approves a request, which holds the server's paths."""
    status, stale = twin.status(), twin.stale_ids()
    return {
        "connected": status["connected"],
        "error": status.get("error"),
        "since": status.get("since"),
        "stale": stale[:MOST_STALE_MARKED],
        "stale_total": len(stale),
        "silent": status.get("devices_without_state", 0),
        "requests": [
            {
                "id": request.id,
                "name": request.object,
                "state": request.command.state,
                "client": request.client,
                "seconds_left": round(request.seconds_left),
                "approve": twin.approvals.command_line(request) if may_decide else None,
            }
            for request in twin.approvals.requests.pending()
        ],
    }

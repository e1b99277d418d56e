"""The least that a Python server could do for the load driver: no rules, no views and no database.

It answers each move with one fixed message to each seat, through the same web server as ours.
"""

import json
import socket
from collections import defaultdict

import uvicorn

tables = defaultdict(list)
QUESTION = {"id": "1-card", "moves": ["1"]}
GREETING = json.dumps({"type": "state", "question": QUESTION, "introduction": ["Welcome."]})
MOVED = [json.dumps({"type": "chosen", "steps": [{"type": "card_chosen", "data": {"seat": n}}]}) for n in (1, 2, 3, 4)]
ACCEPTED = json.dumps({"type": "accepted"})


async def app(scope, receive, send):
    if scope["type"] == "http":
        created = {"id": len(tables), "invites": dict.fromkeys(range(1, 5), "#")}
        await send({"type": "http.response.start", "status": 201})
        await send({"type": "http.response.body", "body": json.dumps(created).encode()})
        return
    await receive()
    await send({"type": "websocket.accept"})
    seats = tables[scope["path"]]
    moved = MOVED[len(seats)]
    seats.append(send)
    await receive()
    await send({"type": "websocket.send", "text": GREETING})
    while (message := await receive())["type"] == "websocket.receive":
        json.loads(message["text"])
        for tell in seats:
            await tell({"type": "websocket.send", "text": moved})
        await send({"type": "websocket.send", "text": ACCEPTED})


if __name__ == "__main__":
    listener = socket.create_server(("127.0.0.1", 0))
    print("port", listener.getsockname()[1], flush=True)
    config = uvicorn.Config(
        app, ws="websockets-sansio", ws_per_message_deflate=False, lifespan="off", log_level="error"
    )
    uvicorn.Server(config).run([listener])

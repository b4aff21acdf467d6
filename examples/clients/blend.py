"""Blends the models in a data frame, then applies the blend to new rows."""

import json
import os

import pandas as pd
import requests

URL = os.environ.get("RISKBLEND_URL", "http://localhost:3000")
HEADERS = {"authorization": f"Bearer {key}"} if (key := os.environ.get("RISKBLEND_KEY")) else {}


def post(route: str, frame: pd.DataFrame, **fields: str) -> dict:
    table = {"table": ("table.csv", frame.to_csv(index=False), "text/csv")}
    reply = requests.post(f"{URL}/v1/{route}", files=table, data=fields, headers=HEADERS, timeout=300)
    if not reply.ok:
        raise RuntimeError(reply.text)
    return reply.json()


flights = pd.read_csv("examples/flights-delay.csv")
known, new = flights.iloc[:-3], flights.iloc[-3:].drop(columns="y")

fit = post("aggregate", known, target="y", loss="absolute", range="-100,1300")
print(pd.Series(fit["weights"]).round(3).to_string())
print(fit["risk"]["statement"])

print(post("predict", new, model=json.dumps(fit["model"]))["predictions"])

"""Fills a kernel with a few months of somebody's life, so that every view has something to show."""

import random
import tomllib
from datetime import datetime, timedelta
from pathlib import Path

STORIES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
AGENT = {"session": "model"}


def days_ago(days):
    return (datetime.now().astimezone() - timedelta(days=days)).isoformat()


def tell(call, language, projects):
    """`call` runs an operation, and `projects` is the folder that holds the workspaces."""
    story = STORIES[language]
    project = projects / next(folder for _, folder, _ in story["said"] if folder)
    project.mkdir(parents=True)
    _talk(call, story, str(project))
    _reflect(call, story)
    for fields in story["project"]:
        call("update_project", workspace=str(project), **fields)
    for text in story["personas"]:
        call("set_persona", text=text)
    for text in story["asked"]:
        turn = call("turn", text=text, session="today", workspace=str(project), profile=False)
        call("delivered", receipts=[turn["receipt"]])


def _talk(call, story, project):
    chance, chatter = random.Random(3), []
    for day in range(2, 30):
        for number in range(chance.choice([0, 1, 2, 3, 5, 6])):
            pair = story["chatter"][(day + number) % len(story["chatter"])]
            place = {"session": f"work {day}", "workspace": project, "at": days_ago(day)}
            for role, text in zip(("user", "assistant"), pair, strict=True):
                chatter.append({"text": text, "role": role, "ref": str(len(chatter)), **place})
    call("ingest", messages=chatter)
    for day, folder, text in story["said"]:
        call(
            "turn", text=text, at=days_ago(day), session=f"day {day}", workspace=folder and project
        )
    for text in story["guest"]:
        call("turn", text=text, session="guest", at=days_ago(2))


def _reflect(call, story):
    for text in story["proposals"]:
        call("propose", text=text, agent=AGENT)
    conclusion, basis, disproof = story["judgement"]
    call("judge", conclusion=conclusion, basis=basis, disproof=disproof, agent=AGENT)
    facts = {fact["text"]: fact["id"] for fact in call("facts")["facts"]}
    links = [facts[text] for day, _, text in story["said"] if day in (27, 22)]
    call("add_dream", guess=story["dream"][0], basis=story["dream"][1], links=links, agent=AGENT)
    for question in call("quiz_pick", limit=4, kind="recall")["questions"]:
        call("quiz_submit", id=question["id"], answer=story["said"][2][2])

"""Teams that share a repository."""

import time

from classroom import DAY, RIGHT, WRONG
from deadlines import set_policy
from git_servers import http_server, make_repository


def test_a_teams_repository_is_fetched_once_and_recorded_for_each(room, tmp_path):
    for name, files in {"Team-Red": RIGHT, "blue": WRONG}.items():
        make_repository(tmp_path / "host" / name, files)
    room.roster.write_text("id,group_name\n1,Team Red\n2,blue\n3,Team Red\n4,\n")
    with http_server(tmp_path / "host") as server:
        room.configure(repo=server.url("{team}"))
        room.grade()
        asked = [request.path for request in server.requests]
    assert sum("Team-Red" in path for path in asked) == sum("blue" in path for path in asked) > 0
    assert room.column("score") == {"1": 10, "2": 0, "3": 10, "4": 0}
    assert room.column("team") == {"1": "Team Red", "2": "blue", "3": "Team Red", "4": None}
    one, three = room.sql("SELECT time, snapshot FROM fetches WHERE student IN ('1', '3')")
    assert one == three


def test_a_pick_and_the_teams_history_hold_for_one_who_joins_later(room):
    both = {"a/answer.c": WRONG["answer.c"], "b/answer.c": RIGHT["answer.c"]}
    make_repository(room.repository("red"), both)
    room.roster.write_text("id,team,repo\n1,red,repos/red\n2,red,\n3,,\n")
    room.run("grade", "task", "--roster", room.roster)
    assert room.run("pick", "task", "2", "b").status == 0
    room.let_pass(2 * DAY)
    set_policy(room, int(time.time()) - DAY)
    room.roster.write_text("id,team,repo\n1,red,repos/red\n2,red,\n3,red,\n")
    room.grade()
    assert room.column("score") == {"1": 10, "2": 10, "3": 10}
    assert not any(room.column("late").values())
    count = room.sql("SELECT count(*) FROM fetches")
    room.grade("--no-fetch")
    assert room.sql("SELECT count(*) FROM fetches") == count


def test_a_slip_in_a_teams_name_is_pointed_out(room):
    room.roster.write_text("id,team,repo\n1,Red,\n2,Red.,\n")
    assert '"Red" and "Red." are two teams' in room.grade().errors

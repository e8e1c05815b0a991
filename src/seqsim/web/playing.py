"""The pages on which a game is started, played and reviewed."""

from typing import Any, cast

from flask import Blueprint, Response, abort, current_app, make_response, redirect, request, url_for
from werkzeug import Response as Redirect

from seqsim.engine.seeds import secret_seed
from seqsim.engine.table import NONE
from seqsim.errors import InputError, RunError
from seqsim.games.display.board_picture import COLOURS
from seqsim.games.rulebook import load_rules, parse_settings
from seqsim.games.sequence.rules import SequenceRules
from seqsim.kernels.cache import digest
from seqsim.plans.options import TableOptions
from seqsim.report.viewer import Goals, Seat, game_alone
from seqsim.runs.looking import StoredGame
from seqsim.studies.advise.asking import read_colour
from seqsim.studies.play import InteractiveGame
from seqsim.studies.real_table import Entry, RealTable
from seqsim.studies.review.game import review_game
from seqsim.studies.review.story import Story
from seqsim.studies.saved_game import opening_of, stored_game
from seqsim.web.games import Game, Games, Record
from seqsim.web.given import Given
from seqsim.web.pages import page
from seqsim.web.screens import screen_of

routes = Blueprint("playing", __name__)

_TRY_AGAIN = "\nUndo your move, or load the page again to let it try once more."
_STALE = "This game has moved on in another tab. Here is how it stands now."


def games() -> Games:
    """Those of the running app."""
    return cast(Games, current_app.config["GAMES"])


def given() -> Given:
    """What the running app was started with."""
    return cast(Given, current_app.config["GIVEN"])


@routes.get("/")
def home(problem: str = "") -> str:
    """The form for a new game, and the games that are not over."""
    tables: dict[tuple[int, int], list[str]] = {}
    for name, source in given().rules.items():
        rules = load_rules(source)
        for players in rules.player_counts:
            for sides in rules.sides_for(players):
                tables.setdefault((players, sides), []).append(name)
    return page(
        "home",
        title="seqsim",
        problem=problem,
        form=request.form,
        editions=given().rules,
        tables=dict(sorted(tables.items())),
        opponents=given().opponents(),
        colours=COLOURS,
        unfinished=[it for it in games().records() if not it[2].is_over or it[2].opening],
    )


@routes.post("/")
def start() -> Redirect | tuple[str, int]:
    """Begins the game that the form describes."""
    try:
        key = games().start(_record_of(request.form))
    except InputError as error:
        return home(str(error)), 400
    return redirect(url_for(".play", key=key), 303)


def _record_of(form: Any) -> Record:
    changes = parse_settings(form.get("changes", "").split())
    if "board" in changes or form["rules"] not in given().rules:
        raise InputError("For another board, name its rules file when you start seqsim serve.")
    players, sides = _numbers(form["table"], 2)
    rules = given().rules[form["rules"]]
    setup = TableOptions(0, players, sides, rules, None, changes or None).setup()
    own, is_real = read_colour(form["colour"]), form["where"] == "table"
    following = read_colour(form["next"]) if is_real else own
    return Record(
        rules=setup.rules.as_keys(),
        players=players,
        sides=sides,
        seed=secret_seed(),
        colours=list(dict.fromkeys([own, following, *COLOURS]))[:sides],
        opponent="" if is_real else form["opponent"],
    )


def _numbers(text: str, count: int) -> list[int]:
    """Those that are lacking are 0."""
    try:
        return [*(int(word[:12]) for word in text.split()), *[0] * count][:count]
    except ValueError:
        raise InputError("That is nothing that this page offers. Load it again.") from None


@routes.route("/games/<key>", methods=["GET", "POST"])
def play(key: str) -> Response:
    """Does what was tapped, and shows the game."""
    verb, _, rest = request.form.get("do", "").partition(" ")
    (number, place), problem = _numbers(rest, 2), ""
    with games().held(key) as game:
        try:
            if verb and request.form.get("stage") != _stage(game):
                verb, problem = "", _STALE
            _act(game, verb, number, place)
        except (InputError, RunError) as error:
            problem = f"{error}{_TRY_AGAIN * isinstance(error, RunError)}"
        games().keep(game)
        chosen = number if verb == "choose" else place if verb == "chip" else NONE
        wants_hints = verb == "hint" or (verb == "choose" and "hints" in request.form)
        response = make_response(_page_of(game, chosen, wants_hints, problem))
        if game.play.is_over:
            keeper = games()
            response.call_on_close(lambda: keeper.save_as_run(key))
    return response


def _stage(game: Game) -> str:
    """What tells a page that is out of date."""
    return digest(game.record.moves, list(map(tuple, game.record.entries)))


def _act(game: Game, verb: str, number: int, place: int) -> None:
    play = game.play
    if verb == "undo":
        play.undo()
    elif isinstance(play, RealTable) and verb not in ("", "choose"):
        play.enter(Entry(cast(Any, verb), number, place))
    elif isinstance(play, InteractiveGame) and verb == "move":
        move = play.stepper.move_of(number)
        if play.stepper.table.seat != play.seat or not play.stepper.code_of(move):
            raise InputError("You cannot make that move.")
        play.play(move)
    if isinstance(play, InteractiveGame):
        play.play_others()


def _page_of(game: Game, chosen: int, wants_hints: bool, problem: str) -> str:
    play, rules = game.play, game.play.setup.rules
    assert isinstance(rules, SequenceRules)
    return page(
        "play",
        title=f"Sequence: {game.record.title}",
        problem=problem,
        game=game,
        stage=_stage(game),
        screen=screen_of(play, chosen, wants_hints),
        faces=rules.faces(),
        goals=Goals(play.stepper.goals()),
        seats=[Seat(colour, colour, "") for colour in play.colours],
        notices=rules.notices(),
    )


@routes.post("/games/<key>/discard")
def discard(key: str) -> Redirect:
    """Deletes a game that is not to be finished."""
    games().discard(key)
    return redirect(url_for(".home"), 303)


@routes.route("/games/<key>/review", methods=["GET", "POST"])
def review(key: str) -> str | Redirect:
    """Where a finished game was won and lost. Only now are the other hands shown."""
    with games().held(key) as game:
        if not (isinstance(play := game.play, InteractiveGame) and play.is_over):
            raise InputError("A game is reviewed once it is over, since that shows every hand.")
        stored = stored_game(play)
    story = Story(review_game(stored), play.side, play.opening.turns if play.opening else 0)
    return show_stored(stored, story, {"← Back to the game": url_for(".play", key=key)})


def show_stored(stored: StoredGame, story: Story | None, links: dict[str, str]) -> str | Redirect:
    """A game to step through. If its form is sent, the person plays on from one of its turns."""
    plan = stored.plan
    opponents = given().opponents() if isinstance(plan.rules, SequenceRules) else {}
    if request.method == "GET" or not opponents:
        viewer = game_alone(stored, story.commentary() if story else None)
        return page("stored", links=links, opponents=opponents, **viewer)
    opening = opening_of(stored, request.form.get("turn", 0, int))
    record = Record(
        rules=plan.rules.as_keys(),
        players=plan.players,
        sides=plan.sides,
        seed=plan.seed,
        colours=[opening.colours[opening.seat % plan.sides]],
        opponent=request.form["opponent"] or abort(400),
        opening=opening,
    )
    return redirect(url_for("playing.play", key=games().start(record)), 303)

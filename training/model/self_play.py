"""Plays the games that the model learns from, with the model in every seat."""

import math

from seqsim.engine.chance import choices_of, fraction
from seqsim.engine.loop import Routines, reset
from seqsim.engine.outcome import PLAYING, WON
from seqsim.engine.table import EVENTS_KEPT, NONE, event_draw, pack_move, unpack_move
from seqsim.games.sequence.helpers import block, gain
from seqsim.games.sequence.model.judge import chance_after, try_move
from seqsim.games.sequence.model.sight import Sight, look
from seqsim.games.sequence.play.hands import add_to_hand
from seqsim.games.sequence.play.moves import any_move, list_moves, move_of
from seqsim.games.sequence.play.state import PASS, REMOVE, State, has_draft, view_of
from seqsim.kernels.instructions import call_at, cast_to
from seqsim.kernels.jit import entry, kernel
from seqsim.kernels.records import Record, record

TRACE_DECAY = 0.6  # The lambda of TD(lambda).
WAVERING = 0.06  # A move within so much of the best one's log-odds may be chosen instead.
BLUNDERING = 0.015  # The share of moves that are made at random, so that bad ones are known too.
JACK_MOVES = 5  # So many of the likeliest are tried for each kind of Jack.
AFTER_DRAW = 0.2  # The share of lessons that show the card drawn, as a spectator sees it.
WITHOUT_HISTORY = 0.1  # The share that hide the last round, as a position that is typed in does.


@record
class Lesson(Sight):
    """A position after a move, and the chance that the model should give it."""

    seat: int
    chosen: float  # What the model made of this move,
    best: float  # and of the best one.
    target: float


@record
class Course(Record):
    """Where the lessons are."""

    first: int  # An address.
    lesson_size: int
    room: int
    count: int


_lesson_at = cast_to(Lesson)


@kernel
def lesson_of(course: Course, index: int) -> Lesson:
    """One of the lessons."""
    return _lesson_at(course.first + index * course.lesson_size)


@kernel
def _roll(game: State) -> float:
    return fraction(game, choices_of(game.seat))


@entry
def _shortlist(game: State) -> int:
    """Puts the moves worth trying at the start of the list, and counts them."""
    count, kept = list_moves(game), game.thrifty_moves
    if game.forced:
        return count
    for index in range(kept, count):
        move = move_of(game.moves[index])
        game.scores[index] = gain(view_of(game), move) + block(view_of(game), move)
    for attempt in range(2 * JACK_MOVES):
        best = NONE
        for index in range(kept, count):
            is_wanted = (move_of(game.moves[index]).kind == REMOVE) == (attempt < JACK_MOVES)
            if is_wanted and (best == NONE or game.scores[index] > game.scores[best]):
                best = index
        if best != NONE:
            game.moves[kept], game.moves[best] = game.moves[best], game.moves[kept]
            game.scores[best] = game.scores[kept]
            kept += 1
    return kept


@entry
def _choose(game: State, lesson: Lesson) -> int:
    choice, highest, lesson.best = 0, -math.inf, 0.0
    for index in range(_shortlist(game)):
        chance = chance_after(game, game.moves[index], False)
        lesson.best = max(lesson.best, chance)
        liking = chance + WAVERING * chance * (1 - chance) * _roll(game)
        if liking > highest:
            choice, highest, lesson.chosen = game.moves[index], liking, chance
    if lesson.best < 1 and _roll(game) < BLUNDERING:
        kind, card, cell = any_move(game)
        choice = pack_move(kind, card, cell)
        lesson.chosen = chance_after(game, choice, False)
    return choice


@kernel
def _card_drawn(game: State, first_event: int) -> int:
    while unpack_move(game.events[first_event & (EVENTS_KEPT - 1)])[0] > PASS:
        first_event += 1
    return event_draw(game.events[first_event & (EVENTS_KEPT - 1)])


@kernel
def _take_turn(game: State, routines: Routines, course: Course) -> None:
    lesson = lesson_of(course, course.count)
    course.count += 1
    lesson.seat = game.seat
    first_event = game.event_count
    # The move is chosen blind too, or a four would seem safe to ignore whenever it was ignored.
    if _roll(game) < WITHOUT_HISTORY:
        game.event_count = 0
    move = _choose(game, lesson)
    trial = try_move(game, move)
    game.event_count = first_event
    call_at(routines.play, (game, move))
    if has_draft(game):
        look(lesson, trial, False)
        return
    drawn = _card_drawn(game, first_event)
    shows_draw = drawn != NONE and _roll(game) < AFTER_DRAW
    if shows_draw:
        add_to_hand(trial, trial.seat, drawn)
    look(lesson, trial, shows_draw or drawn == NONE)


@kernel
def _set_targets(game: State, course: Course, first: int) -> None:
    """From the result backwards. What a worse move gave up is not held against earlier ones."""
    for seat in range(game.players):
        target = float(game.winners >> (seat % game.sides) & 1) / (
            1 if game.end == WON else game.sides
        )
        for index in range(course.count - 1, first - 1, -1):
            lesson = lesson_of(course, index)
            if lesson.seat == seat:
                lesson.target = target
                target = lesson.best + TRACE_DECAY * (target - lesson.chosen)


@entry
def play_lessons(
    game: State, routines: Routines, course: Course, first_deal: int, deals: int
) -> None:
    """Adds the lessons of some deals, for as long as there is room."""
    for deal in range(first_deal, first_deal + deals):
        first = course.count
        reset(game, routines, deal)
        call_at(routines.deal, (game,))
        call_at(routines.start, (game,))
        while game.end == PLAYING and course.count < course.room:
            _take_turn(game, routines, course)
        if game.end == PLAYING:
            course.count = first
            return
        _set_targets(game, course, first)
        course.count -= game.end == WON  # The network is never asked about a game that is won.

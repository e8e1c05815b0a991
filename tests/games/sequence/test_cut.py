from collections import Counter

from seqsim.studies.play import cut_for_deal

LOW_TO_HIGH = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]


def test_the_one_lowest_card_deals_and_the_player_on_its_left_starts():
    for seed in range(200):
        cut = cut_for_deal(6, seed)
        ranks = [LOW_TO_HIGH.index(card[:-1]) for card in cut.cards]
        assert ranks.pop(cut.dealer) < min(ranks)
        assert [cut.seat_of((cut.dealer + step) % 6) for step in range(1, 7)] == list(range(6))


def test_everyone_deals_about_equally_often():
    dealers = Counter(cut_for_deal(3, seed).dealer for seed in range(3000))
    assert all(900 < dealers[place] < 1100 for place in range(3))

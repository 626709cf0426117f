"""The words of a pairings sheet in the main European languages."""

import unicodedata

from matchctl.files.tables import keyword

# In the order German, French, Spanish, Italian, Portuguese, Dutch, Nordic, Polish, Czech, and then the others.
_HEADINGS = {
    "player": "spieler spielerin teilnehmer joueur joueuse jugador jugadora giocatore giocatrice jogador jogadora"
    " speler spelare spiller pelaaja gracz zawodnik hráč igrač játékos jucător oyuncu игрок гравець παίκτης",
    "name": "nom nombre nome naam namn navn nimi nazwisko jméno meno név nume имя όνομα",
    "team": "mannschaft équipe equipo squadra equipa ploeg lag hold joukkue drużyna družstvo csapat команда",
    "white": "weiß blanc blancs blancas bianco brancas wit vit hvid hvit valkea białe biały bílý bílé biely bijeli"
    " beli világos alb beyaz белые білі λευκά",
    "black": "schwarz noir noirs negras nero pretas zwart svart sort musta czarne czarny černý černé čierny crni"
    " sötét negru siyah чёрные чорні μαύρα",
    "home": "heim domicile local casa thuis hemma hjemme koti gospodarz gospodarze domácí corp corporation attacker",
    "away": "gast auswärts extérieur visiteur visitante ospite trasferta fora uit borta borte ude vieras gość goście"
    " hosté runner defender",
    "opponent": "gegner adversaire oponente contrincante avversario adversário tegenstander motståndare modstander"
    " motstander vastustaja przeciwnik soupeř ellenfél rakip соперник",
    "table": "tisch brett br échiquier éch mesa tablero tavolo scacchiera tabuleiro tafel bord bræt pöytä stół stolik"
    " szachownica stůl šachovnice asztal tábla masa стол доска",
    "round": "runde ronde tour ronda turno rodada rond runda kierros kolo forduló tur тур раунд γύρος",
    "event": "turnier tournoi torneo torneio toernooi turnering turnaus turniej turnaj турнир",
    "group": "gruppe groupe grupo gruppo girone groep grupp grupa skupina группа",
    "result": "ergebnis erg résultat resultado risultato uitslag resultaat tulos wynik výsledek eredmény rezultat"
    " sonuç результат",
    "points": "punkte pkt puntos punti pontos punten poäng poeng punkty body очки",
    "notes": "bemerkung notizen remarques notas opmerkingen uwagi poznámka",
    "no": "nº n numéro nummer numer",
}
# What a list of players has for headings, and a sheet of pairings has only beside two columns of players.
_ABOUT_A_PLAYER = (
    "surname forename firstname lastname fullname nickname username club school country federation rating elo rtg dwz"
    " email mail phone timestamp deck faction vorname nachname verein prénom apellido apellidos cognome apelido"
    " sobrenome clube voornaam achternaam vereniging förnamn efternamn fornavn etternavn efternavn klubb klub imię"
    " příjmení фамилия клуб"
)
_QUALIFIERS = "full first last given family your user nick display e address number id fide name player team"


def plain_words(text: str) -> list[str]:
    """Without letter case, punctuation or accents, which people leave out and keyboards lack."""
    letters = unicodedata.normalize("NFKD", keyword(text).replace("ł", "l"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).split("_")


_ENGLISH = {word: english for english, words in _HEADINGS.items() for word in plain_words(words)}
_DETAILS = frozenset(plain_words(_ABOUT_A_PLAYER))


def in_english(heading: str) -> str:
    """ "Spieler 1" is "player 1". A heading with no word of another language is left as it is."""
    words = plain_words(heading)
    # "Spieler1" is typed too.
    if (stem := words[-1].rstrip("1234")) in _ENGLISH and stem != words[-1]:
        words[-1:] = [stem, words[-1][len(stem) :]]
    return " ".join(_ENGLISH.get(word, word) for word in words) if _ENGLISH.keys() & words else heading


def describes_a_player(heading: str) -> bool:
    """True of "Club", "Full name" and "Email address", and not of a team called "Chess Club"."""
    words = set(plain_words(heading))
    return words <= _DETAILS | set(_QUALIFIERS.split()) and not words.isdisjoint(_DETAILS | {"name"})

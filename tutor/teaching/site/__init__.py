"""The offline site and the slide decks, made from the lessons."""

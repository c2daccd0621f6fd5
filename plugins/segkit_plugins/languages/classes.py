"""The letters of `Language.word_classes` as numbers, which NumPy compares much faster."""

OTHER, NOUN, LAST_NOUN, MODIFIER, NUMBER, ING_FORM, PERSON = b"-neadgh"

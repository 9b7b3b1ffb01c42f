"""An automatic number, in the form that its list asks for. Forms have Word's names."""

from researcher.language.numbering import NUMBER_WORDS, roman


def spell(number: int, form: str) -> str:
    if form.endswith("Letter") and 0 < number < 260:
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif form.endswith("Roman"):
        text = roman(number)
    elif form == "cardinalText" and 0 < number <= len(NUMBER_WORDS):
        text = NUMBER_WORDS[number - 1].title()
    else:
        text = {"none": "", "decimalZero": f"{number:02}"}.get(form, str(number))
    return text.upper() if form.startswith("upper") else text

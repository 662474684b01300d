"""Draws a tree as SVG, PNG, PDF or DOT.

A node is drawn as a card. On top of a card is its tab, a small label with the condition that leads to it.
The steps are, in order:

1. `folding` chooses the nodes to show, as a tree of boxes.
2. `card_text` writes each box's text, and `cards` wraps it in lines and finds the card's size.
3. `layout` places the cards. `planning` repeats these steps to find the fullest picture that fits.
4. `scene_builder` turns the layout into shapes, which `svg` and `printing` write. `dot` writes the cards.
"""

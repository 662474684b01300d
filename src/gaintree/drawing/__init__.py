"""Draws a tree as SVG, PNG, PDF, DOT or Mermaid.

A node is drawn as a card. On top of a card is its tab, a small label with the condition that leads to it.
The steps are, in order:

1. `folding` chooses the nodes to show, as a tree of boxes.
2. `card_content` says what each box shows, and `cards` wraps that in lines and finds the card's size.
3. `planning` repeats these steps to find the fullest picture that fits, by the estimates of `layout`.
4. `dot` writes the picture as a graph, and Graphviz lays it out and draws it. `svg` restyles Graphviz's SVG.
"""

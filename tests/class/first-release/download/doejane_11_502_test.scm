(load "doejane_11_501_game.scm")

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.boardfile import read_board, read_file, write_board
from bot.boardfile.refusals import NO_SIZE_NOTE
from engine import Board, BoardError, Jump, JumpKind, new_game, preset
from tests.needs import SHARED

SMALL = Board.of(40, snakes={31: 9, 17: 4}, ladders={3: 22})
SAME = [
    "size = 40\nsnakes_and_ladders = {31: 9, 17: 4, 3: 22}",
    "Start to finish\nSnake Pit 2\nsize 40\n🐍 Snakes\n31-9\n17-4\nAll our ladders\n3-22",
    "Round 2 - hard\nsize 40\nSnakes & ladders: 31-9, 17-4, 3-22",
    "size 40\nNumber of snakes: 2\n31 9\n17 4\nLadders (go up):\n3 22",
    "size,40\nto,origin\n9,31\n4,17\n22,3",
    "to,from,type\n,40,size\n9,31,snake\n4,17,snake\n22,3,ladder",
    '{"Size": "40", "SNAKES": {"31": "9", "17": 4.0}, "ladders": {"3": 22}, "author": "R2D2"}',
    json.dumps(
        {"name": "No. 7", "size": 40, "chutes": [[31, 9], [17, 4]], "ladders": [[3, 22]]}, indent=2
    ),
    '{"boardSize": 40, "snakes": [{"head": 31, "tail": 9}, {"tail": 4, "head": 17}],\n"ladders": [{"top": 22, "bottom": 3}]}',
    '{"board": {"squares": 40, "jumps": [{"start": 31, "end": 9, "type": "snake", "colour": "red"},\n{"to": 4, "from": 17, "name": "Number 2"}, {"kind": "ladder", "from": 3, "to": 22}]}}',
    '{"size": 40, "snakes": [{"top": 31, "bottom": 9}, {"top": 17, "bottom": 4}], "jumps": {"3": {"to": 22}}}',
    "board_size = 40\nSNAKES = {31: 9, 17: 4,}  # 2 of them\nLADDERS = {\n    3: 22,\n}\n",
    "const size = 40; // squares\nconst jumps = {31: 9, 17: 4, 3: 22};",
    "{'size': 40, 'snakes': [(31, 9), (17, 4)], 'ladders': [(3, 22)]}",
    "size: 40\nsnakes:\n  - [31, 9]\n  - [17, 4]\nladders:\n  - from: 3\n    to: 22\n",
    "```\nsize 40\n31→9 17→4 3→22\n```",
    "Christmas board 2025\nSize: 40\n31-9; 17 – 4; 3 => 22\nHave fun!",
    "Snakes and Ladders 2\n40 squares\nSnake from 31 down to 9.\nsnake: 17 to 4\nA ladder at square 3 goes up to 22",
    "Our board (40 squares)\nsnakes: (31, 9), (17, 4)\nladders: (3, 22)",
    "Version 1.2\n5x8 board\n31,9\n17,4\n\n,,\n3,22,",
    "Size: 40\nSnakes (2)\n31 9\n17 4\n1 ladder\n3 22",
    "size 40\nsnakes 2\n31 9\n17 4\nladders 1\n3 22",
    'sep=;\nsize;40\n"To";"From"\n"9";"31"\n4;17\n22;3',
    "size\t40\nStart\tEnd\tType\tNotes\n31\t9\tChute\tbig one\n17\t4\tchute\t\n3\t22\tladder\t",
    "size,40\nSnake head,Snake tail,Ladder bottom,Ladder top\n31,9,3,22\n17,4,,",
    "size,40\nsnakes,ladders\n31-9,3-22\n17-4,",
    "size,from,to\n40,31,9\n40,17,4\n40,3,22",
    "size,40\nSnakes\nhead,tail\n31,9\n17,4\nLadders\n3,22",
    "size: 40\n| from | to |\n|---|---|\n| 31 | 9 |\n| 17 | 4 |\n| 3 | 22 |",
    "40\n31 9\n17 4\n3 22",
    "40\n2\n31 9\n17 4\n1\n3 22\n3\nAda\nBo\nPlayer 3",
    "Board 5 8\nS 31 9\nS 17 4\nL 3 22",
    "width = 5\nheight = 8\nsnakes = 2\n31:9\n17:4\nladders = 1\n3:22",
    "Length: 40\n1. 31 to 9\n2) 17 to 4\nLadder #1: 3 -> 22",
    "let setup = {\n  rows: 5, cols: 8, cellSize: 60,\n  snake_spots: [[31, 9], [17, 4]],\n  ladders: [{id: 1, from: 3, to: 22}],\n};",
    'A title\n{"size": {"rows": 5, "cols": 8}, "jumps": {"31": [9], "17": {"to": 4}, "3": 22}}',
    "size,40\nid,from,to\n1,31,9\n2,17,4,steep\n3,3,22\nHave fun, all",
    "Snakes, ladders and fun\nsize,40\n2,\n31,9\n17,4\n1,\n3,22",
    'size 40\n* from: 31\n  to: 9\n"from": 17\n"to": 4\nstart square: 3\nend square: 22',
    "size 40\nsnakes (head, tail): 31 9, 17 4\nladders (bottom to top): 3 22",
    "SIZE = 40\nsnakes = {\n31: 9,\n17: 4\n}\nladders = {3: 22}\nFPS = 60",
    "module.exports = {size: 40, snakes: {31: 9, 17: 4}, ladders: {3: 22}};",
    "Size: 1-40\n31-9\n17-4\n3-22",
    "5*8 grid\nself.snakes = {31: 9, 17: 4}\nmy_ladders = {3: 22}",
    "Game #3;\nto;from\n9;31\n4;17\n22;3\nSquares;40",
    "colour,from,to,notes\n#ff0000,31,9,back to start\n#00ff00,17,4,L\nred,3,22,top\n40 squares",
    ",from,to\n0,31,9\n1,17,4\n2,3,22\nsize,40",
    "Board 1\nsize 40\njumps (to, from)\n9 31\n4 17\n22 3",
    "size 40\nSnakes (tail, head): 9 31, 4 17\nLadders: 3 22",
    "size 40\nEnd square   Start square\n9 31\n4 17\n22 3",
    '"size" "40"\n"type" "to" "from"\n"snake" "9" "31"\n"snake" "4" "17"\n"ladder" "22" "3"',
    "size,40\nType (snake/ladder),To,From\nsnake,9,31\nsnake,4,17\nladder,22,3",
    "ladders:\n- - 3\n  - 22\nsize: 40\nsnakes:\n- - 31\n  - 9\n- - 17\n  - 4",
    "size = 40\n[snakes]\n31 = 9\n17 = 4\n[[ladders]]\nfrom = 3\nto = 22",
    '{"dimensions": {"width": 5, "height": 8}, "maxPlayers": 4, "snakes": [{"from": 31, "to": 9, "size": 22}, {"from": 17, "to": 4}], "ladders": ["3-22"]}',
    "Back to the Start!\nHead to Head\nsize 40\n31 9\n17 4\n3 22",
    "From top to bottom\nsize 40\n31 -> 9\n17 -> 4\n3 -> 22",
    "size 40\nSnakes (go from head to tail)\n31 9\n17 4\nLadders top bottom\n22 3",
    "size 40\n(to, from)\n[[9, 31], [4, 17], [22, 3]]",
    "size 40\n(end to start)\n9 31\n4 17\n22 3",
    "size 40\nSnakes (2): 31-9, 17-4\nCrocodiles: 0\n3 22",
    '{"kind": "Board", "size": 40, "spec": {"snakes": [[31, 9], [17, 4]], "ladders": [[3, 22]]}}',
    '{"type": "snakes and ladders", "rows": 5, "cols": 8, "jumps": [[31, 9], [17, 4], [3, 22]]}',
    '{"source": "a book, 2020", "size": "5x8", "jumps": [[31, 9], [17, 4], [3, 22]]}',
    "From,To,,\n31,9,,\n17,4,,\n3,22,size,40",
    "size,40\nSquare,Snake to,Ladder to\n31,9,\n17,4,\n3,,22",
    "size,40\nSquare,Snake,Ladder\n31,9,\n17,4,\n3,,22",
    "size,40\nDestination,Square\n9,31\n4,17\n22,3",
    '{"size": 40, "31": {"snake": 9}, "17": {"snake": 4}, "3": {"ladder": 22}}',
    "size,40\n#,Type,From,To\n1,Snake,31,9\n2,Snake,17,4\n3,Ladder,3,22",
    "size 40\n31 -> 9 snake, 3 -> 22 ladder\nSnake on 17 slides down to 4",
    "size 40\n31->9, 17->4\nladder_positions = {3: 22}",
    "Miles 80\nsize 40\n31,9; # big, one\n17,4\n3,22",
    "Grid 1..40\n31 9 (S)\n17 -> 4\n3 22",
    "size 40\nSnakes:\n#1 31 -> 9\n#2. 17 -> 4\nLadder 1: 3 -> 22",
    "## Picnic board (5x8)\n### Snakes\n31-9\n17-4\n### Ladders\n3-22",
    "🎲 Size: 40\n🐍 Snakes 😱\n1️⃣ 31 ➡️ 9\n2️⃣ 17 ➡️ 4\n🪜 Ladders ⬆️\n• 3 -> 22",
    "My 40-square board\n31 🐍 9, 17 🐍 4\n3 🪜 22",
    "Christmas 25 December 2024\nrows 5, cols 8\nSnakes (tail, head):\n  - 9-31\n  - 4-17\nLadders:\n  - 3-22",
    "size 40 snakes 31-9 and 17-4 ladders 3-22",
    "size,40\nSnakes,,,Ladders,\ntail,head,,from,to\n9,31,,3,22\n4,17,,,",
    'size,40\nname,from,to,note\nCobra,3,22,"two\nlines, 4,14"\n,31,9,\n,17,4,',
    "size;40\nfrom;to\n31,0;9,0\n17,00;4,00\n3;22",
    "$size = 40;\n$snakes = [31 => 9, 17 => 4];\n$ladders = [['top' => 22, 'bottom' => 3]];",
    "size: 40\nsnakes:\n  31: 9\n  17: 4\nladders:\n  3: 22\nbonus: 6",
]
SOURCE_CODE = [
    "size 40\nsnakes.put(31, 9);\nsnakes.put(17, 4);\nladders.put(3, 22);",
    "const diceSides = 6;\nconst size = 40;\nconst snakes: Record<number, number> = {31: 9, 17: 4};\nexport const ladders = [[3, 22]];",
    "int size = 40;\nint[][] snakes = {{31, 9}, {17, 4}};\nint[][] ladders = new int[][] {{3, 22}};",
    "val size = 40\nval snakes = mapOf(31 to 9, 17 to 4)\nval ladders = mapOf(3 to 22)",
    "int size = 40;\nstd::map<int,int> jumps = {{31, 9}, {17, 4}, {3, 22}};",
    "board[16] = 6;\nboard[4] = 14;",
    "let jumps = [\n  4: .ladder(14),\n]",
    "<?php\n$snakes = [16 => 6];",
    "snakes: &a\n  16: 6\nchutes:\n  - *a",
]
REFUSED = [
    ("size 40\nname: Fun 31->9, 17->4\nladder_positions = {3: 22}", "Line 2: “Fun”"),
    ("Miles 80\nsize 40\n31,9;#big,one\n17,4\n3,22", "Line 3: #big is not a square"),
    ("Grid 1..40\n31 9 (L)\n17 -> 4 (ouch)\n3 22", "Line 3: “ouch”"),
    ("size 40\nhead tail bottom top\n31 9 3 22\n17 4", "Line 3: it is not clear"),
    ("type,from,to\nsnake,26,9\nTotal,41,60", "Line 3: “Total”"),
    ("name,from,to\nBig,26,9\nSumme,41,60", "Line 3: “Summe”"),
    ("26,9\n3,18\nTotal,29,27", "Line 3: “Total”"),
    ("Serpenti\ncoda,testa\n11,47\n68,23", "Line 2: it is not clear what “coda,testa” says"),
    ("## Alligators\n14, 20", "Line 1: it is not clear what “Alligators” says"),
    ("size 40\nWormholes\n14-20\n30-3", "Line 2: it is not clear what “Wormholes” says"),
    ("Wormholes:\n14-20\n30-3", "Line 1: it is not clear what “Wormholes:” says"),
    ("Hungry crocodiles\n14, 20\n30, 25", "Line 1: it is not clear what “Hungry crocodiles” says"),
    ("# Hungry crocodiles\n14, 20", "Line 1: it is not clear what “Hungry crocodiles” says"),
    ("Crocodiles:\n14\nLadders: these\n4 14", "Line 3: it is not clear what “Ladders: these” says"),
    ("🦈\n14, 20", "Line 1: it is not clear what “🦈” says"),
    ("Hungry crocodiles\n28", "Line 1: it is not clear what “Hungry crocodiles” says"),
    (
        "Wormholes (to, from)\n9 31\n22 3",
        "Line 1: it is not clear what “Wormholes (to, from)” says",
    ),
    ("Snakes\n30\n27-5", "Line 2 has one number, 30"),
    ("Feldgröße 42\n16-6", "“Feldgröße 42” gives the size"),
    ("{17: 4ladders}", "4ladders is not a square"),
    ("31-9 to 17-4", "Line 1: it is not clear"),
    ("id,from,to\n1,26,9\nGrand total,41,60", "Line 3: “Grand total”"),
    (",from,to\nsnake,26,9\nTotale,41,60", "Line 3: “Totale”"),
    ("🦈 14, 20", "Line 1: “🦈”"),
    ("crocodlies: 14\n16-6", "Line 1: “crocodlies”"),
    ('{"alligators": [14, 20], "snakes": {"16": 6}}', "“alligators”"),
    ("{16: 6, foo: 9}", "“foo”"),
    ("Snakes on 47 and 16", "Line 1 has one number, 47"),
    ("crocodiles: 20, 30\n16,6", "Line 2: it is not clear which numbers"),
    ("Mio tabellone con 42 caselle\n16-6", "“Mio tabellone con 42 caselle” gives the size"),
    ("# Picnic board (7x7)\n16-6", "“# Picnic board (7x7)” gives the size"),
    ("16-6 // 42 casillas", "“// 42 casillas” gives the size"),
    ("font size 12\n4-9", "“font size 12” gives the size"),
    ("#16,6\n3,22", "Line 1: it is not clear whether # starts a comment"),
    ("Crocodiles\n#14, 20", "Line 2: it is not clear whether # starts a comment"),
    ("snakes: #27 -> #5", "Line 1: it is not clear whether # starts a comment"),
    ("## 16-6\n3-22", "Line 1: it is not clear whether # starts a comment"),
    ("#snake,16,6\n3,22", "Line 1: #snake is not a square"),
    ('{"snakes": {"16": 6}\n"ladders": {"4": 14}}', "Line 2: this is not valid JSON"),
    ('from,to,note\n16,6,"big\n4,14,', "Line 2: a quotation mark is never closed"),
    ("a\n" * 5001, "at most 5000 lines"),
    ('{"tileWidth": 8, "tileHeight": 8, "snakes": {"27": 5}}', "“tileWidth: 8” gives the size"),
    ('{"snakeSize": 40, "snakes": {"27": 5}}', "“snakeSize: 40” gives the size"),
    ("ui:\n  size: 40\nsnakes:\n  27: 5", "“ui: size: 40” gives the size"),
    ("Last square 50\n27 5", "“Last square 50” gives the size"),
    ("from;to\n#¡REF!;#¡REF!\n3;22", "Line 2: #¡REF! is not a square"),
    ("Number,from,to\n1,16,\n2,4,14", "Line 2 has one number, 16"),
    ("#,from,to\n20,,6\n2,4,14", "Line 2 has one number, 6"),
    ("from,to,\n16,,10\n4,14,10", "Line 2: it is not clear"),
    ("ladder_start = [4, 9]\nladder_end = [14, 31]", "Line 1: it is not clear"),
    ("Start,4,9\nEnd,14,31", "Line 1: it is not clear"),
    ('{"tile": {"size": 40}, "snakes": [[16, 6]]}', "gives the size"),
    ('[{"name": "A", "snakes": [[16, 6]]}, {"name": "B", "ladders": [[4, 14]]}]', "two boards"),
    ("Snakes,Ladders\n27,5", "Line 2: “Snakes: 27” is neither a whole jump nor the right count"),
    ('[["to", "from"], [5, 27], [22, 3]]', "Line 1: it is not clear"),
    ("snakes = [\n[#N/A, 9],\n[17, 4]]", "Line 2: #N/A is not a square"),
    ("snakes = [#N/A - 9\n17-4]", "Line 1: this is not valid JSON"),
    ("| from | to |\n| ### | 9 |\n| 17 | 4 |", "Line 2: ### is not a square"),
    ("31 -> 9\n###\t->\t4", "Line 2: ### is not a square"),
    ("A ladder at square #N/A goes up to 22\n31 9", "Line 1: #N/A is not a square"),
    ("1. 31 to\n2. 17 to 4", "Line 1 has one number, 31"),
    ("1-2 " * 16_000, "Line 1: Square 1 starts more than one jump"),
    ("31=9\nn/a=22", "Line 2: “n”"),
    ("from: [14, 19]\nto: [7, 3]", "Line 1: it is not clear"),
    ("", "No jumps"),
    ("Goal: 50\n4 14", "Line 1: it is not clear whether “Goal: 50” gives the size"),
    ("Fun board 2024: 16->6\n4 14", "Line 1: “Fun”"),
    ("finish,start\n6,16", "Line 1: it is not clear what “finish,start” says"),
    ("Board 1 of 3\n4 14", "Line 1 has one number, 1"),
    ("16 six\n4 14", "Line 1: it is not clear whether “16 six”"),
    ("snake at 16 goes back 6", "Line 1: “back”"),
    ("1" + "," * 60_000, "Line 1 has one number"),
    ('{"size": null, "snakes": {"14": 7}}', "Line 1: the size has no number"),
    ("type,from,to\nsize,n/a,\nsnake,14,7", "Line 2: the size has no number"),
    ("4,25\n30\n8,9", "Line 2 has one number, 30"),
    ("3\n4 25\n30 2", "Line 1 has one number, 3"),
    ("from,to\n4,25\n,30", "Line 3 has one number, 30"),
    ("from,to\n4,25,7", "Line 2: it is not clear"),
    ('{"snakes": [\n{"from": 14}\n]}', "Line 2 has one number, 14"),
    ('{"snakes": [[14, 7],\n[19, 3, 2]]}', "Line 2: it is not clear"),
    ("14 7 19 3", "Line 1: it is not clear"),
    ("14->7->3->2", "Line 1: it is not clear"),
    ("14 to 7 to 3 to 2", "Line 1"),
    ('{"from": [14, 19], "to": [7, 3]}', "Line 1: it is not clear"),
    ('{"snaks": [[14, 7]], "ladders": {"2": 9}}', "“snaks”"),
    ('{"dim": 6, "snakes": {"14": 7}}', "“dim: 6” gives the size"),
    ("size forty\n31 9", "Line 1: the size has no number"),
    ("szie 40\n31 9", "“szie 40” gives the size"),
    ("rows 5\n31 9", "“rows 5” gives the size"),
    ("size 50\nrows 5\ncols 8\n31 9", "Line 2: “rows 5” disagrees with another size"),
    ("5 8\nsnakes\n31 9", "“5 8” gives the size"),
    ("ladders: 30\n4 14", "Line 1: “ladders: 30” is neither a whole jump nor the right count"),
    ("20\n31 9", "Line 1 has one number, 20"),
    ("Summer 2024 31-9 17-4\n3-22", "Line 1: “Summer”"),
    ("from,to\n#REF!,9\n3,22", "Line 2: #REF! is not a square"),
    ("3,22\nsnake;#DIV/0!;#DIV/0!", "Line 2: #DIV/0! is not a square"),
    ("type,from,to\nsnake,###,9\nladder,3,22", "Line 2: ### is not a square"),
    ("type,from,to\nsnake,n/a,n/a\nladder,3,22", "Line 2"),
    ("[[0, 0, 0], [0, 2, 0], [0, 0, 9]]", "Line 1: a grid of squares cannot be read"),
    ('<board size="40"/>', "XML cannot be read"),
    ('[{"type": "wormhole", "from": 14, "to": 7}]', "“wormhole”"),
    ("type,from,to\nsnak,12,40", "Line 2: “snak”"),
    ("snak 14 -> 7\n2 -> 10", "Line 1: “snak”"),
    ("l4,7\n2,10", "Line 1: l4 is not a square"),
    ("snake 14\n2,10", "Line 1 has one number"),
    ("2 10\n2-4 players", "Line 2: “players”"),
    ("2 10\nBoard B\n14 7", "Line 2: it is not clear what “Board B” says"),
    ("7 <- 14", "Line 1: “<”"),
    ("14.5 -> 7", "Line 1: 14.5 is not a square"),
    ("9" * 5000 + " 1", "is not a square"),
    ("2 10\n14, -7", "Line 2: The jump 14→-7 has a square off the board"),
    ("head,tail\n12,40", "Line 2: The snake 12→40 goes up"),
    ("16 6\n2 10\n16 3", "Line 1, 3: Square 16 starts more than one"),
    ('{"snakes": {"14": 7}\n', "Line 1: the bracket { has no partner"),
    ("[" * 5000, "too many brackets"),
    ("size 25\n2 10\nsize 30\n3 9", "two boards: a second starts on line 3"),
    ("name: A\n2 10\nname: B\n3 9", "two boards"),
    ('{"easy": {"snakes": {"40": 2}}, "hard": {"snakes": {"60": 9}}}', "two boards"),
    ("[[[2, 10], [14, 7]], [[3, 9], [20, 1]]]", "two boards"),
    ("trampolines: 6, 9", "not clear"),
    ("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
    ("2 10\n" * 14_000, "at most 64 kB"),
    ("sise 30\n47 26", "Line 1: it is not clear whether “sise 30” gives the size"),
    ("Jungle 2024 sise 30\n4 14", "Line 1: it is not clear whether “Jungle 2024 sise 30”"),
    ("Lenght 30 (2024-12-25)\n47 26", "“Lenght 30 (2024-12-25)” gives the size"),
    ("30 sqares in all\n47 26", "“30 sqares in all” gives the size"),
    ("47 26\nsiez: 30", "Line 2: “siez”"),
    ("size 40\n31: nine\n3: 22", "Line 2: “nine”"),
    ("size 40\nsnakes: foo 9\n3 22", "Line 2: “foo”"),
    ("size 40\nSnakes\nfoo 9\n17 4", "Line 3: “foo”"),
    ('{"size": 40, "snakes": {"foo": 9, "17": 4}}', "“foo”"),
    ('{"size": 40, "snakes": {"31x": [9], "17": [4]}}', "“31x”"),
    ("31;\n17;4", "Line 1 has one number, 31"),
    ("31 #N/A snake\n17 4 snake", "Line 1: #N/A is not a square"),
    ("31 ->\n17 -> 4", "Line 1 has one number, 31"),
    ('{"sise": 30, "snakes": {"47": 26}}', "“sise: 30” gives the size"),
    ("Title: Jungle 4 to 14\n16 6", "Line 1: “Jungle”"),
    ("16 6\nname: Jungle 4-14", "Line 2: “Jungle”"),
    ('{"ui": {"size": 40}, "snakes": {"16": 6}}', '“ui: {"size": 40}” gives the size'),
    ('{"start": 1, "end": 30, "snakes": {"16": 6}}', "end: 30” gives the size"),
    ("board = [\n[-1, -1, 14],\n[-1, 2, -1]]", "Line 2: a grid of squares"),
    ('{"cells": [0, 0, 0, 14, 0, 0, 2]}', "a grid of squares"),
    ("16,15,14,13\n9,10,11,12", "Line 1: a grid of squares"),
    ("ladder 4 14\nsnake,2024-06-16", "Line 2: 2024-06-16 is not a square"),
]


@pytest.mark.parametrize("text", SAME, ids=range(len(SAME)))
def test_a_board_as_people_write_it(text):
    for written in (text, text.upper(), text.replace("\n", "\r\n"), f"# 1 comment\n\n{text}\n\n"):
        assert read_board(written.encode()) == SMALL


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_encodings(encoding):
    assert read_board("Brücke\r\nsize 40\r\n31–9, 17–4, 3–22".encode(encoding)) == SMALL


@pytest.mark.parametrize(
    "encoding",
    ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"],
)
@pytest.mark.parametrize(
    "text",
    [
        "size\xa040\n31\xa09\n17\xa04\n3\xa022\n",
        "Grüße und Spaß\r\n5×8 board\r\n31 – 9\r\n17 – 4\r\n3 – 22\r\n",
        "# coding: cp1252\nsize\xa040\n31–9\n17–4\n3–22 # so… 5 15",
    ],
)
def test_what_word_processors_put_between_numbers(text, encoding):
    assert read_board(text.encode(encoding)) == SMALL
    assert read_board(f"{text} ".encode(encoding)) == SMALL


@pytest.mark.parametrize(
    ("title", "encoding"), [("Brücke", "cp850"), ("Très bien", "mac-roman"), ("Змеи", "cp1251")]
)
def test_a_title_in_another_code_page_does_no_harm(title, encoding):
    assert read_board(f"{title}\nsize 40\n31-9\n17-4\n3-22\n".encode(encoding)) == SMALL


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["16–6", "16\xa06\n", "size\xa040\n16,6", "5×8\n16–6"])
def test_a_very_short_file_reads_alike_in_every_encoding(text, encoding):
    assert read_board(text.encode(encoding)) == read_board(text.encode("utf-8-sig"))


@pytest.mark.parametrize(
    "text",
    [
        "crocodiles: 14, 56\ntrampoline 6",
        '{"crocodiles": [14, 56], "trampolines": [[6, 9]]}',
        "type,from,to\ncrocodile,14,12\ncroc,56,\ntrampoline,6,9",
        "2 crocodiles\n14\n56\nTrampolines\n6 -> 9",
        "crocodiles: (14, 12), (56, 54)\ntrampolines: [6]",
        "- from: 14\n  to: 12\n  type: crocodile\n- from: 6\n  to: 9\n  type: trampoline\ncroc 56",
        "Crocodiles (2): 14, 56\nNumber of trampolines: 1\nTrampolines: 6",
        '{"numCrocodiles": 2, "crocodiles": [14, 56], "trampolines": [6]}',
        "name,from,to\nCrocodile,14,12\nCrocodile,56,54\nTrampoline,6,9",
        "🐊 14, 56\n🤸‍♂️ 6",
        "## Crocodiles\n14, 56\n# Trampolines\n6",
        "**Crocodiles**\n- 14\n- 56\n- Trampoline 6: 9",
        "Crocodiles,Trampolines\n14,6\n56,",
        "Crocodiles,,Trampolines,\nfrom,to,from,to\n14,12,6,9\n56,54,,",
        '{"14": "crocodile", "56": {"type": "crocodile"}, "6": "trampoline"}',
        "Crocodiles:\n1. 14\n2. 56\nTrampolines:\n1. 6",
    ],
)
def test_crocodiles_and_trampolines(text):
    assert read_board(text.encode()) == Board.of(crocodiles=[14, 56], trampolines=[6])


def test_a_list_of_crocodiles_does_not_swallow_the_pairs_after_it():
    assert read_board(b"crocodiles: 20, 30\n16-6") == Board.of(snakes={16: 6}, crocodiles=[20, 30])


@pytest.mark.parametrize(("text", "words"), REFUSED, ids=range(len(REFUSED)))
def test_what_is_broken_or_ambiguous_is_refused_with_its_line(text, words):
    with pytest.raises(BoardError) as refusal:
        read_board(text.encode())
    assert words in str(refusal.value)


@pytest.mark.parametrize("text", SOURCE_CODE, ids=range(len(SOURCE_CODE)))
def test_source_code_is_refused_with_an_example_that_works(text):
    with pytest.raises(BoardError, match="a program's code cannot be read") as refusal:
        read_board(text.encode())
    example = str(refusal.value).partition("Write it as ")[2].rstrip(".")
    assert read_board(example.encode()) == Board.of(snakes={16: 6, 47: 26})


def test_a_title_may_stand_right_above_jumps_that_are_of_no_one_kind():
    board = Board.of(snakes={16: 6}, ladders={4: 14})
    assert read_file(b"Jungle Run\n16-6\n4-14") == (board, ("Jungle Run",))
    with pytest.raises(BoardError, match="write title: before it"):
        read_board(b"Jungle Run\n16-6")
    assert read_board(b"title: Jungle Run\n16-6") == Board.of(snakes={16: 6})


@pytest.mark.skipif(not (SHARED / "board-files").exists(), reason="no sample board files")
def test_the_sample_files():
    samples = SHARED / "board-files"
    for path in (samples / "same").iterdir():
        board = read_board(path.read_bytes())
        assert (board.size, board.jumps) == (25, preset("kids").jumps), path
    named = {
        "loop.txt": "50→85→50",
        "snake-goes-up.json": "12→40 goes up",
        "twice.json": "Square 16",
        "wall.txt": "end cannot be reached",
        "half-a-pair.csv": "Line 3 has one number",
        "two-boards.json": "two boards",
    }
    for name, words in named.items():
        with pytest.raises(BoardError, match=words):
            new_game(read_board((samples / "refused" / name).read_bytes()))


@pytest.mark.skipif(not (SHARED / "board-files/wild").exists(), reason="no sample board files")
def test_wild_files_are_read_rightly_or_refused():
    wild = SHARED / "board-files/wild"
    for name, right in json.loads((wild / "expected.json").read_text()).items():
        try:
            board = read_board((wild / name).read_bytes())
        except BoardError:
            assert not right["must_read"], name
            continue
        jumps = [Jump(*pair, kind) for kind in JumpKind for pair in right.get(f"{kind}s", ())]
        assert board == Board(right["size"], tuple(jumps)), name
    with pytest.raises(BoardError, match="Line 2"):
        read_board((wild / "error-cell.csv").read_bytes())


@pytest.mark.parametrize(
    ("text", "ignored"),
    [
        ("size 40 # small\n31 9", ()),
        ("Our board\nseats = 4\n31 9\nHave fun!", ("Our board", "seats = 4", "Have fun!")),
        ("1\n31 9\n2\nAda\nBo", ("Ada", "Bo")),
        (
            '{"version": 2, "players": [2, 4], "snakes": {"31": 9}}',
            ("version: 2", "players: [2, 4]"),
        ),
        ("Snakes and Ladders\n31 9", ("Snakes and Ladders",)),
        ("Snakes and ladders:\n31 9", ()),
        ('{"players": [{"name": "Ada"}], "snakes": {"31": 9}}', ('players: [{"name": "Ada"}]',)),
        ("from,to,colour\n31,9,red", ("colour: red",)),
        ("z" * 200 + "\nsnake 31 9", ("z" * 80,)),
        ("# 16,6\n31 9 // or 31 to 8", ("# 16,6", "// or 31 to 8")),
        ("/* no\nladders */ 31 9 # a long snake", ("/* no ladders */", "# a long snake")),
        ("size 40 # was 30 squares\n31 9", ("# was 30 squares",)),
    ],
)
def test_what_is_skipped_is_reported(text, ignored):
    board, skipped = read_file(text.encode())
    assert (board.jumps, skipped) == (Board.of(snakes={31: 9}).jumps, ignored)


@pytest.mark.parametrize(
    ("text", "size", "ignored"),
    [
        ("Grandma 80\n16 6", 100, ("Grandma 80", str(NO_SIZE_NOTE))),
        ("Miles 80\n16 6", 100, ("Miles 80", str(NO_SIZE_NOTE))),
        ("Space Race 20\n16 6", 100, ("Space Race 20", str(NO_SIZE_NOTE))),
        ("Board #2\n16 6", 100, ("Board #2",)),
        ('title: "Jungle 4 to 14"\n16 6', 100, ('title: "Jungle 4 to 14"',)),
        ("Length 30\n16 6", 30, ()),
        ("Jungle(size=30)\n16 6", 30, ("Jungle(size=30)",)),
        ("type,from,to,remarks\nsize,30,,checked\nsnake,16,6,", 30, ("remarks: checked",)),
        ("Jungle v1.2 size30\n16 6", 30, ("Jungle v1.2 size30",)),
        ("Our board (40 squares)\n16 6", 40, ()),
        ("Pond (40 squares)\n16 6", 40, ("Pond (40 squares)",)),
        ('{"meta": {"rating": 4.5}, "snakes": {"16": 6}}', 100, ("rating: 4.5",)),
        ('{"meta": {"size": 30, "rating": 4.5}, "snakes": {"16": 6}}', 30, ("rating: 4.5",)),
        ('{"size": 30, "ui": {"size": 40}, "snakes": {"16": 6}}', 30, ('ui: {"size": 40}',)),
        ('{"size": 30, "pawnSize": 40, "snakes": {"16": 6}}', 30, ("pawnSize: 40",)),
        ('{"size": 30, "start": 1, "end": 30, "snakes": {"16": 6}}', 30, ("start: 1", "end: 30")),
        ('{"start": 0, "size": 64, "snakes": {"16": 6}}', 64, ("start: 0",)),
        (
            '{"start": 1, "end": 64, "rows": 8, "cols": 8, "snakes": {"16": 6}}',
            64,
            ("start: 1", "end: 64"),
        ),
        (
            '{"start": 1.0, "end": 100.0, "type": "ladders", "snakes": [[16, 6]]}',
            100,
            ("start: 1.0", "end: 100.0", "type: ladders"),
        ),
        ("size 30\nstart: 1\nend: 30\n16 6", 30, ("start: 1 end: 30",)),
        ('{"start": 1, "end": 100, "snakes": {"16": 6}}', 100, ("start: 1", "end: 100")),
        ("Start: 1\nEnd: 100\n16 -> 6", 100, ("Start: 1 End: 100",)),
        ("16-6\nNote - the last 20 squares", 100, ("Note - the last 20 squares",)),
        ("description: >\n  For ages\n  5-10\n16: 6", 100, ("description: For ages 5-10",)),
    ],
)
def test_a_number_is_either_used_or_reported(text, size, ignored):
    assert read_file(text.encode()) == (Board.of(size, snakes={16: 6}), ignored)


@pytest.mark.parametrize(
    ("jumps", "snakes"),
    [
        ('"jumps": [[16, 6]]', {16: 6}),
        ('"snakesAndLadders": {"16": 6}', {16: 6}),
        ('"snake": {"16": 6}', {16: 6}),
        ('"board": {"snakes": {"16": 6}}', {16: 6}),
        ('"board": {"16": 6}', {16: 6}),
        ('"16": 6', {16: 6}),
        ('"snakes": [], "ladders": []', {}),
        ('"jumps": [[16.0, 6.0]]', {16: 6}),
    ],
)
def test_a_boards_own_start_and_end_are_no_ladder(jumps, snakes):
    text = f'{{"start": 1, "end": 64, "rows": 8, "cols": 8, {jumps}}}'
    assert read_file(text.encode()) == (Board.of(64, snakes=snakes), ("start: 1", "end: 64"))


@pytest.mark.parametrize(
    "text",
    [
        '[{"start": 1, "end": 38, "ladder": {"color": "red"}}, {"start": 16, "end": 6}]',
        '[{"start": 1, "end": 38, "meta": {"name": "Ladder 1"}}, {"start": 16, "end": 6}]',
        '[{"start": 1, "end": 38, "position": [3, 4]}, {"start": 16, "end": 6}]',
        '[{"start": 1, "end": 38, "links": [], "ladder": {}}, {"start": 16, "end": 6}]',
        '[{"start": 1, "end": 38, "points": {"1": 5}}, {"start": 16, "end": 6}]',
        '{"snakes": [[16.0, 6.0]], "ladders": [[1.0, 38.0]]}',
        "start: 1\n  \nend: 38\n\nstart: 16\n\nend: 6",
        '{"start": 1, "end": 38, "type": "ladder", "snakes": {"16": 6}}',
    ],
)
def test_a_ladder_from_the_first_square_is_kept(text):
    assert read_board(text.encode()) == Board.of(100, snakes={16: 6}, ladders={1: 38})


def test_a_written_board_loads_again():
    for seed in range(200):
        chance = random.Random(seed)
        size = chance.randint(10, 400)
        # Jumps start on every fourth square and end between them, so they form no loop.
        starts = chance.sample(range(4, size - 3, 4), chance.randint(0, (size - 4) // 4))
        snakes, ladders, crocodiles, trampolines = (starts[n::4] for n in range(4))
        board = Board.of(
            size,
            snakes={start: chance.randrange(1, start, 2) for start in snakes},
            ladders={start: chance.randrange(start + 1, size, 2) for start in ladders},
            crocodiles=crocodiles,
            trampolines=trampolines,
        )
        assert read_file(write_board(board)) == (board, ()), seed


PIECES = "snakes ladder crocodiles from to head top type size jumps -> - : , ; ( ) [ ] { } \" ' . x"
MORE_PIECES = [
    *"\n\n\n\t=|🐊🦈",
    "\n- ",
    "\n  ",
    "name",
    "note",
    "and",
    "de",
    "से",
    "total",
    "square",
]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from([*PIECES.split(), *"\n\n\t", *[None] * 14]), max_size=14))
def test_fuzz_drops_no_number(pieces):
    numbers = iter(range(11, 99, 5))
    pieces = ["ladders\n2 -> 9\njumps", *(piece or str(next(numbers)) for piece in pieces)]
    try:
        board = read_board(" ".join(pieces).encode())
    except BoardError as refusal:
        assert str(refusal)
        return
    short = (JumpKind.CROCODILE, JumpKind.TRAMPOLINE)
    kept = {board.size, *(j.start for j in board.jumps), *(j.end for j in board.jumps)}
    assert {int(piece) for piece in pieces if piece.isdigit()} <= kept or "x" in pieces
    assert all(jump.kind in short or str(jump.end) in " ".join(pieces) for jump in board.jumps)


@settings(max_examples=1500)
@given(st.lists(st.sampled_from([*PIECES.split(), *MORE_PIECES, *[None] * 14]), max_size=14))
def test_fuzz_reports_every_number_that_it_does_not_use(pieces):
    numbers = iter(range(11, 99, 5))
    pieces = ["size 99\n", *(piece or str(next(numbers)) for piece in pieces)]
    try:
        board, ignored = read_file(" ".join(pieces).encode())
    except BoardError:
        return
    squares = {str(square) for jump in board.jumps for square in (jump.start, jump.end)}
    for piece in filter(str.isdigit, pieces):
        assert piece in squares or piece in " ".join(ignored)


@settings(max_examples=500)
@given(
    st.sampled_from(SAME),
    st.integers(0, 150),
    st.integers(0, 5),
    st.binary(max_size=5) | st.text(max_size=5).map(str.encode),
)
def test_fuzz_gives_a_board_or_a_refusal(text, place, cut, noise):
    source = text.encode()
    try:
        assert 10 <= read_board(source[:place] + noise + source[place + cut :]).size <= 400
    except BoardError as refusal:
        assert refusal.problems and all(map(str, refusal.problems))


def test_a_start_and_an_end_above_labelled_jumps_are_not_taken_for_a_ladder():
    with pytest.raises(BoardError, match="gives the size"):
        read_board(b"start: 1\nend: 30\nsnake 17 4")
    assert len(read_board(b"start: 1\nend: 30\nstart: 17\nend: 4").jumps) == 2


def test_a_ladder_from_the_first_square_to_the_last_is_kept():
    assert read_board(b'{"ladders": [{"start": 1, "end": 100}]}') == Board.of(ladders={1: 100})


def test_a_board_under_a_level_key_is_read():
    for source in (
        b'{"level": {"size": 30}, "snakes": [[16, 6]]}',
        b'{"level": {"size": 30, "snakes": [[16, 6]]}, "font": {"size": 12}}',
    ):
        assert read_board(source) == Board.of(30, snakes={16: 6})


@pytest.mark.parametrize(
    "line",
    [
        *(f"{cell},19" for cell in ("#####", "#ÜBERLAUF!", "#¡NÚM!", "#Н/Д", "#n/a", "#REF")),
        *("Title: Fun 4-14 17-7", "title: Jungle ladder 4 14", "Name: Jungle snakes 16-6"),
        "name: Jungle size 30",
    ],
)
@pytest.mark.parametrize("header", ["", "from,to\n"])
def test_an_error_cell_or_a_title_hides_nothing(header, line):
    with pytest.raises(BoardError, match="Line"):
        read_board(f"{header}{line}\n3,22".encode())


@pytest.mark.parametrize("line", ["# 16,6", "# snake,16,6", "# old,16", "Title: Ages 3-7"])
def test_a_comment_or_a_title_with_numbers_is_still_skipped(line):
    assert read_board(f"{line}\n3,22".encode()) == Board.of(100, ladders={3: 22})

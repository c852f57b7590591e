CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO alembic_version VALUES ('0001');
CREATE TABLE accounts (
	id INTEGER NOT NULL,
	name TEXT NOT NULL,
	name_key TEXT NOT NULL,
	password_hash TEXT NOT NULL,
	is_admin BOOLEAN NOT NULL,
	is_banned BOOLEAN NOT NULL,
	revision BIGINT NOT NULL,
	created DOUBLE NOT NULL,
	PRIMARY KEY (id),
	UNIQUE (name_key)
);
INSERT INTO accounts VALUES (1, 'ada', 'ada', '$argon2id$v=19$m=19456,t=2,p=1$qOIueta9Xkz6zQwPatMp9w$Fo3fs2dbch1AuX0+0EI4U9jUPOTlupRIldkuW0aFUS4', 1, 0, 0, 1798917478.963927);
INSERT INTO accounts VALUES (2, 'bob', 'bob', '$argon2id$v=19$m=19456,t=2,p=1$DzWPij+SJ1meZ3vqSZGpNw$wid1FHBtuksPBDka1kHbq5NbiASJRHkYOOf3Iuzlu7o', 0, 0, 0, 1798917478.9980018);
INSERT INTO accounts VALUES (3, 'Zoë', 'zoë', '$argon2id$v=19$m=19456,t=2,p=1$zrfHiT4xNLQK51nGWIkWCQ$1wFzLfhi+FerjwJNVne2SYIuHxlcj9A4o9Lh0uQea2Y', 0, 0, 0, 1798917479.0267408);
INSERT INTO accounts VALUES (4, 'eve', 'eve', '$argon2id$v=19$m=19456,t=2,p=1$CYJK4SBD7d6lZmth/WvbQA$HIhHozDc2ShRrOOprYecJmpntOcrDUBgOUAa+mwRpi8', 0, 1, 1, 1798917479.0530434);
CREATE INDEX ix_accounts_revision ON accounts (revision);
CREATE TABLE batches (
	node BIGINT NOT NULL,
	number BIGINT NOT NULL,
	tails BLOB NOT NULL,
	PRIMARY KEY (node, number)
);
INSERT INTO batches VALUES (1, 326, CAST('[[8,41.85,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 327, CAST('[[8,42.1,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 328, CAST('[[8,42.35,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 329, CAST('[[8,42.6,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 330, CAST('[[8,42.85,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 331, CAST('[[8,43.1,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 332, CAST('[[8,43.35,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 333, CAST('[[8,43.6,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 334, CAST('[[8,43.85,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 335, CAST('[[8,44.1,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 336, CAST('[[8,44.35,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 337, CAST('[[8,44.6,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 338, CAST('[[8,44.85,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 339, CAST('[[8,45.1,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 340, CAST('[[8,45.35,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 341, CAST('[[8,45.6,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 342, CAST('[[8,45.85,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 343, CAST('[[8,46.1,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 344, CAST('[[8,46.35,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 345, CAST('[[8,46.6,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 346, CAST('[[8,46.85,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 347, CAST('[[8,47.1,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 348, CAST('[[8,47.35,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 349, CAST('[[8,47.6,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 350, CAST('[[8,47.85,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 351, CAST('[[8,48.1,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 352, CAST('[[8,48.35,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 353, CAST('[[8,48.6,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 354, CAST('[[8,48.85,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 355, CAST('[[8,49.1,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 356, CAST('[[8,49.35,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 357, CAST('[[8,49.6,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 358, CAST('[[8,49.85,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 359, CAST('[[8,50.1,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 360, CAST('[[8,50.35,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 361, CAST('[[8,50.6,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 362, CAST('[[8,50.85,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 365, CAST('[[8,51.0,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 367, CAST('[[9,0.004,[[0.004,"play",0,"1"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 368, CAST('[[9,0.007,[[0.007,"play",1,"3"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 369, CAST('[[9,0.042,[[0.042,"play",0,"2"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 370, CAST('[[9,0.053,[[0.053,"play",1,"5"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 371, CAST('[[9,0.092,[[0.092,"play",0,"4"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 373, CAST('[[8,51.15,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 375, CAST('[[8,51.3,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 380, CAST('[[12,0.003,[[0.003,"play",1,"left"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 381, CAST('[[12,0.007,[[0.007,"play",0,"up"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 382, CAST('[[12,0.008,[[0.008,"play",1,"left"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 387, CAST('[[13,0.004,[[0.004,"play",0,"up"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 388, CAST('[[13,0.006,[[0.006,"play",1,"left"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 389, CAST('[[13,0.008,[[0.008,"play",0,"up"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 390, CAST('[[13,0.01,[[0.01,"play",1,"left"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 391, CAST('[[13,0.011,[[0.011,"play",0,"up"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 392, CAST('[[13,0.013,[[0.013,"play",1,"left"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 393, CAST('[[13,0.016,[[0.016,"play",0,"up"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 399, CAST('[[14,0.003,[[0.003,"play",0,"1 right"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 400, CAST('[[14,0.007,[[0.007,"play",1,"3 left"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 401, CAST('[[14,0.01,[[0.01,"play",2,"4 down"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 402, CAST('[[14,0.012,[[0.012,"play",0,"3 right"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 403, CAST('[[14,0.015,[[0.015,"play",1,"pass 4"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 404, CAST('[[14,0.02,[[0.02,"play",2,"4 up"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 405, CAST('[[14,0.023,[[0.023,"play",0,"1 right"]]],[8,51.4,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 406, CAST('[[14,0.026,[[0.026,"play",1,"1 right"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 407, CAST('[[14,0.029,[[0.029,"play",2,"3 left"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 408, CAST('[[14,0.031,[[0.031,"play",0,"1 right"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 409, CAST('[[14,0.035,[[0.035,"play",1,"2 right"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 410, CAST('[[14,0.038,[[0.038,"play",2,"1 left"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 415, CAST('[[15,0.004,[[0.004,"play",0,"1"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 416, CAST('[[15,0.007,[[0.007,"play",1,"3"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 417, CAST('[[15,0.01,[[0.01,"play",0,"2"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 418, CAST('[[15,0.016,[[0.016,"play",1,"5"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 419, CAST('[[11,0.0,[[0.0,"play",0,"r"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 421, CAST('[[11,0.004,[[0.004,"play",0,"r"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 426, CAST('[[8,51.65,[]],[16,0.13333333333333333,[[0.0,"play",0,"D"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 427, CAST('[[8,51.9,[]],[16,0.4,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 428, CAST('[[8,52.15,[]],[16,0.6666666666666666,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 429, CAST('[[8,52.4,[]],[16,0.9,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 430, CAST('[[8,52.65,[]],[16,1.1666666666666667,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 431, CAST('[[8,52.9,[]],[16,1.4,[[1.1666666666666667,"play",0,"D"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 432, CAST('[[8,53.15,[]],[16,1.6666666666666667,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 433, CAST('[[8,53.4,[]],[16,1.9,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 434, CAST('[[8,53.65,[]],[16,2.1666666666666665,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 435, CAST('[[8,53.9,[]],[16,2.4,[[2.2666666666666666,"play",0,"D"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 436, CAST('[[8,54.15,[]],[16,2.6666666666666665,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 437, CAST('[[8,54.4,[]],[16,2.9,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 438, CAST('[[8,54.65,[]],[16,3.1666666666666665,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 439, CAST('[[8,54.9,[]],[16,3.4,[[3.3,"play",0,"D"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 440, CAST('[[8,55.15,[]],[16,3.6666666666666665,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 441, CAST('[[8,55.4,[]],[16,3.9,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 442, CAST('[[8,55.65,[]],[16,4.166666666666667,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 443, CAST('[[8,55.9,[]],[16,4.4,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 444, CAST('[[8,56.15,[]],[16,4.666666666666667,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 445, CAST('[[8,56.4,[]],[16,4.9,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 446, CAST('[[8,56.65,[]],[16,5.166666666666667,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 447, CAST('[[8,56.9,[]],[16,5.4,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 448, CAST('[[8,57.15,[]],[16,5.666666666666667,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 449, CAST('[[8,57.4,[]],[16,5.9,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 450, CAST('[[8,57.65,[]],[16,6.166666666666667,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 451, CAST('[[8,57.95,[]],[16,6.433333333333334,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 452, CAST('[[8,58.0,[]],[16,6.5,[]]]' AS BLOB));
CREATE TABLE counters (
	name TEXT NOT NULL,
	value BIGINT NOT NULL,
	PRIMARY KEY (name)
);
INSERT INTO counters VALUES ('world', 16);
INSERT INTO counters VALUES ('revision', 1);
INSERT INTO counters VALUES ('probe', 0);
INSERT INTO counters VALUES ('cluster', 1137416857586725060);
CREATE TABLE journal_parts (
	id INTEGER NOT NULL,
	world BIGINT NOT NULL,
	"match" BIGINT NOT NULL,
	lines BLOB NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO journal_parts VALUES (1, 8, 1, CAST('[0.0,"play",0,"up"]
[0.0,"play",1,"up"]
[1.0,"join",2,"{\"bot\":null,\"name\":\"cora (guest)\",\"present\":true}"]
' AS BLOB));
INSERT INTO journal_parts VALUES (2, 8, 1, CAST('[1.0,"play",2,"left"]
[1.0,"leave",1,""]
' AS BLOB));
INSERT INTO journal_parts VALUES (3, 11, 1, CAST('[0.0,"play",0,"r"]
[0.0,"play",1,"p"]
' AS BLOB));
CREATE INDEX ix_journal_parts_world ON journal_parts (world);
CREATE TABLE nodes (
	id INTEGER NOT NULL,
	expires DOUBLE NOT NULL,
	last_batch BIGINT NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO nodes VALUES (1, 0.0, 452);
CREATE TABLE records (
	id INTEGER NOT NULL,
	world BIGINT NOT NULL,
	"match" BIGINT NOT NULL,
	game TEXT NOT NULL,
	finished DOUBLE NOT NULL,
	is_rated BOOLEAN NOT NULL,
	is_private BOOLEAN NOT NULL,
	names BLOB NOT NULL,
	result BLOB NOT NULL,
	body BLOB NOT NULL,
	journal BLOB,
	PRIMARY KEY (id),
	CONSTRAINT one_record_a_match UNIQUE (world, "match")
);
INSERT INTO records VALUES (1, 1, 1, 'rps', 1798917479.8039753, 1, 0, CAST('["bob","Zoë"]' AS BLOB), CAST('{"places":[2,1],"reason":"3-0","winners":[1]}' AS BLOB), CAST('{"duration":0.074,"game":"rps","journal":null,"options":{"level":"normal","players":2},"players":[{"bot":null,"name":"bob","present":true},{"bot":null,"name":"Zoë","present":true}],"result":{"places":[2,1],"reason":"3-0","winners":[1]},"seed":"d1739d3bdf79d35397e1f1814c7ab97f","summary":{"seat":null,"turn":3,"names":["bob","Zoë"],"scores":[0,3],"rounds":["rp","rp","rp"],"picked":[false,false],"pick":null,"over":true},"version":"1"}' AS BLOB), X'789c8b36d033d0512ac849ac54d201328a9462b9a291840c810ca890b1391675c69658549a1b6151696e82a612003c591de0');
INSERT INTO records VALUES (2, 2, 1, 'rps', 1798917479.9278598, 1, 0, CAST('["eve","bob"]' AS BLOB), CAST('{"places":[2,1],"reason":"3-0","winners":[1]}' AS BLOB), CAST('{"duration":0.07,"game":"rps","journal":null,"options":{"level":"normal","players":2},"players":[{"bot":null,"name":"eve","present":true},{"bot":null,"name":"bob","present":true}],"result":{"places":[2,1],"reason":"3-0","winners":[1]},"seed":"12f4af178e960ec8208cb5b854417f8a","summary":{"seat":null,"turn":3,"names":["eve","bob"],"scores":[0,3],"rounds":["rp","rp","rp"],"picked":[false,false],"pick":null,"over":true},"version":"1"}' AS BLOB), X'789c8b36d033d0512ac849ac54d201328a9462b9a291840c810ca890b1111675c6c658549a596051698ea610001d0e1da6');
INSERT INTO records VALUES (3, 3, 1, 'tictactoe', 1798917480.0490386, 1, 0, CAST('["Zoë","ada"]' AS BLOB), CAST('{"places":[2,1],"reason":"three in a row","winners":[1]}' AS BLOB), CAST('{"duration":0.069,"game":"tictactoe","journal":null,"options":{"level":"normal","players":2},"players":[{"bot":null,"name":"Zoë","present":true},{"bot":null,"name":"ada","present":true}],"result":{"places":[2,1],"reason":"three in a row","winners":[1]},"seed":"03bca0a3ff20454cc9055384e3d49707","summary":{"board":"XXOXO6O89","yours":false},"version":"a41d12bb32af1034"}' AS BLOB), X'789c8b36d033d0512ac849ac54d201320c9562b9a291840c75948ca142c64648ea8c6082a6482a4da18266e6482a4d608296482acd818200e83a1c6f');
INSERT INTO records VALUES (4, 4, 1, 'board', 1798917480.4779496, 0, 0, CAST('["ada","gus (guest)"]' AS BLOB), CAST('{"places":[2,1],"reason":"12 rounds were played","winners":[1]}' AS BLOB), CAST('{"duration":0.374,"game":"board","journal":null,"options":{"level":"normal","players":2},"players":[{"bot":null,"name":"ada","present":true},{"bot":null,"name":"gus (guest)","present":true}],"result":{"places":[2,1],"reason":"12 rounds were played","winners":[1]},"seed":"fd69151c55e046a92550a674bed55ef0","summary":{"seat":null,"turn":24,"round":12,"rounds":12,"current":null,"names":["ada","gus (guest)"],"gems":[[0,4,0,0,5,0,0],[1,0,5,0,0,4,0],[0,1,0,0,0,0,0],[0,4,0,5,1,5,0],[0,0,5,0,0,2,0],[4,0,4,0,4,0,3],[0,0,0,0,0,0,0]],"pawns":[[2,6],[2,2]],"scores":[16,19],"hand":null,"legal":[],"over":true},"version":"1"}' AS BLOB), X'789c7591cb0a02310c45f77e45e9ba48935b27fa2d838b019f30687114f1ef15b13495c9aef472734eda3e2e63f0791c5e3e7c0e70b7f3f174f7db45af020a9eddb83f947bc0ac60d59474d4896ab1db5d9f97926c54098a44919bce2397fb6461085d23573184b585d1665429c216852366c5389afb33c41063e8fd531d26d478a986c0580555e04b29b3104535f2304d2efd924afff382f9c890f97f81a439af37ad349d87');
INSERT INTO records VALUES (5, 5, 1, 'snake', 1798917481.7704995, 0, 0, CAST('["gus (guest)","easy bot 2"]' AS BLOB), CAST('{"places":[2,1],"reason":"gus (guest) crashed","winners":[1]}' AS BLOB), CAST('{"duration":1.252,"game":"snake","journal":null,"options":{"map":null,"pace":0.0,"timeout":null,"walls":36,"level":"easy","players":1},"players":[{"bot":null,"name":"gus (guest)","present":true},{"bot":"easy","name":"easy bot 2","present":true}],"result":{"places":[2,1],"reason":"gus (guest) crashed","winners":[1]},"seed":"4567f8d4329d940a73b0439a69549e05","summary":{"starts":[[11,1],[1,12]],"map":"11111111111111100010110000011000100001111110000001110001100000000000011001111000000110110100101101100000011110011000000000000110001110000001111110000100011000001101000111111111111111","steps":["11110110011110100003223000","33332333223032323222211003"]},"version":"1"}' AS BLOB), X'789c7593cd4ac4401084ef3ec69c43e89f4ccff4b32c1e047f61d14514f1ed8de0c61ea6fa5aa9aa7c5d24275a89642997f3dd77596829ef2f4fcf1fe5f6e644ebb65d755ecaf9e1f19019eb2deb69b8a892e140783006b42701f510b87ffb7afdd31b87c0e76552877a23c5f546f800d39a04141f60d6018f19a66fc0db88b15713f6a698bd59c2de2cb21feff564fae60efb7bc2d3151fd04dc1b9fd9f726cf784bebbc17a17b4bc0b86774366135ced88dc7d036e5e49eae4fe5511f6aed7887d051cf4d1efc11ee538fa3117af2c0a032c5b12a81502719dbf9a5dedf3ea831abc22c02a827ed55daf93fb07fd1044e6');
INSERT INTO records VALUES (6, 6, 1, 'tictactoe', 1798917481.8787081, 0, 1, CAST('["bob","gus (guest)"]' AS BLOB), CAST('{"places":[2,1],"reason":"three in a row","winners":[1]}' AS BLOB), CAST('{"duration":0.066,"game":"tictactoe","journal":null,"options":{"level":"normal","players":2},"players":[{"bot":null,"name":"bob","present":true},{"bot":null,"name":"gus (guest)","present":true}],"result":{"places":[2,1],"reason":"three in a row","winners":[1]},"seed":"3034ac9e6103e1983d06d408d13a3cbd","summary":{"board":"XXOXO6O89","yours":false},"version":"a41d12bb32af1034"}' AS BLOB), X'789c8b36d033d0512ac849ac54d201320c9562b9a291840c75948ca142c64648ea8c6082c6482a4da18266a6482a4d608266482acd818200e74c1c68');
INSERT INTO records VALUES (7, 7, 1, 'puyo', 1798917487.7360759, 0, 0, CAST('["ada","bob"]' AS BLOB), CAST('{"places":[1,1],"reason":"ada and bob topped out","winners":[]}' AS BLOB), CAST('{"duration":5.833333333333333,"game":"puyo","journal":null,"options":{"level":"normal","players":2},"players":[{"bot":null,"name":"ada","present":true},{"bot":null,"name":"bob","present":true}],"result":{"places":[1,1],"reason":"ada and bob topped out","winners":[]},"seed":"058be8c446ccff544a8c902567a96f56","summary":{"seat":null,"names":["ada","bob"],"stage":null,"rate":70,"over":true,"sides":[{"field":["..R...","..Y...","..R...","..R...","..G...","..Y...","..G...","..G...","..Y...","..G...","..R...","..G..."],"phase":"lost","turn":6,"pair":null,"next":["RR","BY"],"score":0,"chain":0,"popping":[],"all_clear":false,"queued":0,"held":0},{"field":["..R...","..Y...","..R...","..R...","..G...","..Y...","..G...","..G...","..Y...","..G...","..R...","..G..."],"phase":"lost","turn":6,"pair":null,"next":["RR","BY"],"score":0,"chain":0,"popping":[],"all_clear":false,"queued":0,"held":0}],"longest_chains":[0,0]},"version":"1"}' AS BLOB), X'789c8b36d033d0512ac849ac54d201325c9462b9a291840ca142867a866628c01c5d136e1530338cf48c505598a19b815b05cc0c633d63744d484230552698aa4c305599ea19a1ab421282aa0200bb5f432d');
INSERT INTO records VALUES (8, 9, 1, 'tictactoe', 1798917538.8811638, 0, 0, CAST('["fay (guest)","finn (guest)"]' AS BLOB), CAST('{"places":[2,1],"reason":"three in a row","winners":[1]}' AS BLOB), CAST('{"duration":0.096,"game":"tictactoe","journal":null,"options":{"level":"normal","players":2},"players":[{"bot":null,"name":"fay (guest)","present":true},{"bot":null,"name":"finn (guest)","present":true}],"result":{"places":[2,1],"reason":"three in a row","winners":[1]},"seed":"75b7776d78ea34da75fe998936b97b1e","summary":{"board":"XXOXO6O89","yours":false},"version":"a41d12bb32af1034"}' AS BLOB), X'789c8b36d0333030d1512ac849ac54d231d05132548ae58a06099ac3040d75948ca1822646482a8da082a6c6482a4da18296c82a4d608266482acd8182004cc51d39');
CREATE TABLE tokens (
	digest BLOB NOT NULL,
	person TEXT NOT NULL,
	identity BLOB NOT NULL,
	expires DOUBLE NOT NULL,
	PRIMARY KEY (digest)
);
INSERT INTO tokens VALUES (X'8a32f53804366da644796669eac565b4f3317d1f7c652ac43a0417b0c0de0544', 'account:1', CAST('{"account":1,"key":"account:1","name":"ada","revision":0}' AS BLOB), 2798917487.7450304);
INSERT INTO tokens VALUES (X'b65b647889ae26c9025f1e2535cf9c66221ffc542deedbc0a0af547043cf7e2f', 'account:2', CAST('{"account":2,"key":"account:2","name":"bob","revision":0}' AS BLOB), 2798917487.7479143);
INSERT INTO tokens VALUES (X'65d1c5785db0bc35f05b26f9e8152aa5b117ab04da87431d40e0d697fb532716', 'account:4', CAST('{"account":4,"key":"account:4","name":"eve","revision":0}' AS BLOB), 2798917487.7496424);
INSERT INTO tokens VALUES (X'd9975c290a877b09f7a3cb3459368089c2b3304a51dbb5cfa48265bb7ab50778', 'guest:1f5c8cf3d6bb6a73f6c70422', CAST('{"account":null,"key":"guest:1f5c8cf3d6bb6a73f6c70422","name":"gus (guest)","revision":0}' AS BLOB), 2798917487.750839);
INSERT INTO tokens VALUES (X'aa8c2ea1523ae08e7afed6c981f84647765b371c42885dfd443ca1299be334e1', 'guest:558dd6352b87c86938c21e78', CAST('{"account":null,"key":"guest:558dd6352b87c86938c21e78","name":"cleo (guest)","revision":0}' AS BLOB), 2798917487.7686234);
INSERT INTO tokens VALUES (X'92738c6738577cb8b53c31701dc6818e7c5ca7a66e19e818fe993900473ab144', 'guest:855f1a4e03a0b82bb275f260', CAST('{"account":null,"key":"guest:855f1a4e03a0b82bb275f260","name":"carl (guest)","revision":0}' AS BLOB), 2798917487.770284);
INSERT INTO tokens VALUES (X'57efc0563e2ca4065c5cd1f79a03e6e24fd0844079740d852908a3c11fb02bf9', 'guest:d4008b1483f45c2ba62bffee', CAST('{"account":null,"key":"guest:d4008b1483f45c2ba62bffee","name":"cora (guest)","revision":0}' AS BLOB), 2798917488.765106);
INSERT INTO tokens VALUES (X'230b5d677c2888c2d20571f5ef9dfd3a460b217333df1f0e713ff2f80d358167', 'guest:11f49fd77425f1184507eaee', CAST('{"account":null,"key":"guest:11f49fd77425f1184507eaee","name":"fay (guest)","revision":0}' AS BLOB), 2798917538.774058);
INSERT INTO tokens VALUES (X'f97a719a551b00eeade1d9b688af961a59487afa8e766a7547610744af2c1b94', 'guest:0d73f6b130d5d886197f2b29', CAST('{"account":null,"key":"guest:0d73f6b130d5d886197f2b29","name":"finn (guest)","revision":0}' AS BLOB), 2798917538.7794933);
INSERT INTO tokens VALUES (X'077c754ca9e3cd66c603e56dc50111ce497bbe26f74528c2e062084f1ed99d2e', 'guest:a4564ac1cb36338265fa4cd0', CAST('{"account":null,"key":"guest:a4564ac1cb36338265fa4cd0","name":"wes (guest)","revision":0}' AS BLOB), 2798917538.9398575);
INSERT INTO tokens VALUES (X'5d29e406422d15ebe17524040275c4b0d7eb72fd6fc1479b9dce507bfc6876b4', 'guest:b6c7960b657508ac78e0e219', CAST('{"account":null,"key":"guest:b6c7960b657508ac78e0e219","name":"wyn (guest)","revision":0}' AS BLOB), 2798917538.944206);
INSERT INTO tokens VALUES (X'a0c412ac683c354ce2aae82dfc06de6f50c92c0f678bf54af20b8c01c313c55d', 'account:2', CAST('{"account":2,"key":"account:2","name":"bob","revision":0}' AS BLOB), 2798917539.0657196);
INSERT INTO tokens VALUES (X'6c1c6dccb34f616e7dd05e733c67ccec26930472adc1408a8353be28179cb02b', 'account:3', CAST('{"account":3,"key":"account:3","name":"Zoë","revision":0}' AS BLOB), 2798917539.068324);
INSERT INTO tokens VALUES (X'77a73b6132c3191137a217e77eb981e48b33dd8a8047280303bbc1d6c5ccfe04', 'guest:a1c222c46fd992e1abef028f', CAST('{"account":null,"key":"guest:a1c222c46fd992e1abef028f","name":"sam (guest)","revision":0}' AS BLOB), 2798917539.0813894);
INSERT INTO tokens VALUES (X'5faa646151f720b9f5032591f84201ff3b9afb3446003ca37304edf7cd646a04', 'guest:a2a6077bb6e3506b66fe6637', CAST('{"account":null,"key":"guest:a2a6077bb6e3506b66fe6637","name":"sue (guest)","revision":0}' AS BLOB), 2798917539.1117907);
INSERT INTO tokens VALUES (X'1a8f92e35c798bc2888ccd7140b2b254a438790fa3c45d1115421fb2d7152210', 'guest:61ff00a6d597f58ee5a4a429', CAST('{"account":null,"key":"guest:61ff00a6d597f58ee5a4a429","name":"sid (guest)","revision":0}' AS BLOB), 2798917539.114155);
INSERT INTO tokens VALUES (X'59c241e6ef64e3218b0a920aff6a1f01e2c1e453a149a62e2ca2cb9753143d06', 'guest:627805597294c826eba25f4e', CAST('{"account":null,"key":"guest:627805597294c826eba25f4e","name":"bea (guest)","revision":0}' AS BLOB), 2798917539.1515207);
INSERT INTO tokens VALUES (X'03a2e32c8d8a841e1111f526c2728e822222417a1a4b03e20f331474f990b192', 'guest:e2eaeac6b40830234135b965', CAST('{"account":null,"key":"guest:e2eaeac6b40830234135b965","name":"ben (guest)","revision":0}' AS BLOB), 2798917539.1544585);
INSERT INTO tokens VALUES (X'67dbe06928a630390c988f7a3daecf5daf457e11b95ce2b9fcce5a3519d79486', 'guest:04d39bd294cf76e36d43c025', CAST('{"account":null,"key":"guest:04d39bd294cf76e36d43c025","name":"bo (guest)","revision":0}' AS BLOB), 2798917539.157737);
INSERT INTO tokens VALUES (X'de002a6a299f7875df70bcf26c13191fb4a9195ce6e6b2bdacb538fb0917b109', 'guest:fb9c4d78b1376276fa77c924', CAST('{"account":null,"key":"guest:fb9c4d78b1376276fa77c924","name":"tia (guest)","revision":0}' AS BLOB), 2798917539.215014);
INSERT INTO tokens VALUES (X'7d93c2155821ec36d76f426acca2990bff60eb4be5cd2f69246fa97a59fe2d1b', 'guest:cbfba4c814c0ec61346f5128', CAST('{"account":null,"key":"guest:cbfba4c814c0ec61346f5128","name":"tom (guest)","revision":0}' AS BLOB), 2798917539.218035);
INSERT INTO tokens VALUES (X'fd11dd200a353ff816ad8b704d388b1d5ed47bd72e96a1389a485506d2cce2d4', 'guest:bc2d08794fc4638cd36aed9b', CAST('{"account":null,"key":"guest:bc2d08794fc4638cd36aed9b","name":"pia (guest)","revision":0}' AS BLOB), 2798917539.26968);
INSERT INTO tokens VALUES (X'7c79808629990d0c1aba3732ba65657db9566a90f7f7dd8396acea7a3a3b6b8a', 'guest:d9a8622e8d035939426415e2', CAST('{"account":null,"key":"guest:d9a8622e8d035939426415e2","name":"pat (guest)","revision":0}' AS BLOB), 2798917539.2732363);
CREATE INDEX ix_tokens_expires ON tokens (expires);
CREATE INDEX ix_tokens_person ON tokens (person);
CREATE TABLE worlds (
	id BIGINT NOT NULL,
	"match" BIGINT NOT NULL,
	node BIGINT NOT NULL,
	batch BIGINT NOT NULL,
	tail BLOB,
	state BLOB NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO worlds VALUES (4, 1, 1, 55, NULL, CAST('{"charter":{"creator":{"account":1,"key":"account:1","name":"ada","revision":0},"game":"board","holder":["account:1",null],"is_rated":false,"options":{"level":"normal","players":2},"password":null,"seed":null},"match":null,"matches":1,"seats":[]}' AS BLOB));
INSERT INTO worlds VALUES (5, 1, 1, 110, NULL, CAST('{"charter":{"creator":{"account":null,"key":"guest:1f5c8cf3d6bb6a73f6c70422","name":"gus (guest)","revision":0},"game":"snake","holder":["guest:1f5c8cf3d6bb6a73f6c70422",null],"is_rated":false,"options":{"map":null,"pace":0.0,"timeout":null,"walls":36,"level":"easy","players":1},"password":null,"seed":null},"match":null,"matches":1,"seats":[]}' AS BLOB));
INSERT INTO worlds VALUES (6, 1, 1, 121, NULL, CAST('{"charter":{"creator":{"account":2,"key":"account:2","name":"bob","revision":0},"game":"tictactoe","holder":["account:2",null],"is_rated":false,"options":{"level":"normal","players":2},"password":["0zmDVf9VVkNrUmZdhl639w==","7Q2VU9sBSmZphI/T1dMDbqWmcknIoypsr+iQXIBNWFumfEX2KqFkTWE2giXq6Mn3VgbXvPFUoNC4JhWTkW4DVQ=="],"seed":null},"match":null,"matches":1,"seats":[]}' AS BLOB));
INSERT INTO worlds VALUES (7, 1, 1, 152, NULL, CAST('{"charter":{"creator":{"account":1,"key":"account:1","name":"ada","revision":0},"game":"puyo","holder":["account:1",null],"is_rated":false,"options":{"level":"normal","players":2},"password":null,"seed":null},"match":null,"matches":1,"seats":[]}' AS BLOB));
INSERT INTO worlds VALUES (8, 1, 1, 325, NULL, CAST('{"charter":{"creator":{"account":null,"key":"guest:558dd6352b87c86938c21e78","name":"cleo (guest)","revision":0},"game":"coins","holder":["guest:558dd6352b87c86938c21e78",null],"is_rated":false,"options":{"level":"normal","players":2},"password":null,"seed":null},"match":{"is_over":false,"is_under_way":true,"journal_size":156,"people":[{"account":null,"key":"guest:558dd6352b87c86938c21e78","name":"cleo (guest)","revision":0},{"account":null,"key":"guest:855f1a4e03a0b82bb275f260","name":"carl (guest)","revision":0},{"account":null,"key":"guest:d4008b1483f45c2ba62bffee","name":"cora (guest)","revision":0}],"players":[{"bot":null,"name":"cleo (guest)","present":true},{"bot":null,"name":"carl (guest)","present":true}],"snapshot":[{"coins":[[23,10],[16,3],[2,13],[0,9],[11,6]],"runners":{"0":{"cell":[7,0],"heading":"up","score":0},"2":{"cell":[0,2],"heading":"left","score":0}},"ticks":832,"options":{"level":"normal","players":2},"turn":0},{"now":41.6,"players":[{"bot":null,"name":"cleo (guest)","present":true},{"bot":null,"name":"carl (guest)","present":false},{"bot":null,"name":"cora (guest)","present":true}],"random":{"counter":562,"seed":"3cc29d17199eee7e7accb3e97d90e3ca"},"result":null,"ticks":832,"timers":[{"args":[],"due":60.0,"method":"end_round","shown":true}]}],"version":"2b20c905f006e4f7"},"matches":1,"seats":[{"bot":null,"holder":[null,null],"is_filler":false,"number":0,"person":{"account":null,"key":"guest:558dd6352b87c86938c21e78","name":"cleo (guest)","revision":0}},{"bot":null,"holder":[null,null],"is_filler":false,"number":2,"person":{"account":null,"key":"guest:d4008b1483f45c2ba62bffee","name":"cora (guest)","revision":0}}]}' AS BLOB));
INSERT INTO worlds VALUES (9, 1, 1, 372, NULL, CAST('{"charter":{"creator":{"account":null,"key":"guest:11f49fd77425f1184507eaee","name":"fay (guest)","revision":0},"game":"tictactoe","holder":["guest:11f49fd77425f1184507eaee",null],"is_rated":false,"options":{"level":"normal","players":2},"password":null,"seed":null},"match":{"is_over":true,"is_under_way":true,"journal_size":126,"people":[{"account":null,"key":"guest:11f49fd77425f1184507eaee","name":"fay (guest)","revision":0},{"account":null,"key":"guest:0d73f6b130d5d886197f2b29","name":"finn (guest)","revision":0}],"players":[{"bot":null,"name":"fay (guest)","present":true},{"bot":null,"name":"finn (guest)","present":true}],"snapshot":[{"board":"XXOXO6O89","options":{"level":"normal","players":2},"turn":6},{"now":0.096,"players":[{"bot":null,"name":"fay (guest)","present":true},{"bot":null,"name":"finn (guest)","present":true}],"random":{"counter":0,"seed":"75b7776d78ea34da75fe998936b97b1e"},"result":{"places":[2,1],"reason":"three in a row","winners":[1]},"ticks":0,"timers":[]}],"version":"a41d12bb32af1034"},"matches":1,"seats":[{"bot":null,"holder":[null,null],"is_filler":false,"number":0,"person":{"account":null,"key":"guest:11f49fd77425f1184507eaee","name":"fay (guest)","revision":0}},{"bot":null,"holder":[null,null],"is_filler":false,"number":1,"person":{"account":null,"key":"guest:0d73f6b130d5d886197f2b29","name":"finn (guest)","revision":0}}]}' AS BLOB));
INSERT INTO worlds VALUES (10, 0, 1, 374, NULL, CAST('{"charter":{"creator":{"account":null,"key":"guest:a4564ac1cb36338265fa4cd0","name":"wes (guest)","revision":0},"game":"board","holder":["guest:a4564ac1cb36338265fa4cd0",null],"is_rated":false,"options":{"level":"normal","players":2},"password":["dGaGavxk1oTFDIzBqQ3RhQ==","TSLyL3BEI8EIDzMBCXE5lc2yYoLW79HftMK/d9gZCz9Kr7AL1RC9xA3u5pc/boIwjT6JVbX8i28WXFs1jV+lQQ=="],"seed":"7"},"match":null,"matches":0,"seats":[{"bot":null,"holder":[null,null],"is_filler":false,"number":0,"person":{"account":null,"key":"guest:a4564ac1cb36338265fa4cd0","name":"wes (guest)","revision":0}}]}' AS BLOB));
INSERT INTO worlds VALUES (12, 1, 1, 379, NULL, CAST('{"charter":{"creator":{"account":null,"key":"guest:a1c222c46fd992e1abef028f","name":"sam (guest)","revision":0},"game":"snake","holder":["guest:a1c222c46fd992e1abef028f",null],"is_rated":false,"options":{"map":null,"pace":0.0,"timeout":60.0,"walls":0,"level":"easy","players":1},"password":null,"seed":null},"match":{"is_over":false,"is_under_way":true,"journal_size":0,"people":[{"account":null,"key":"guest:a1c222c46fd992e1abef028f","name":"sam (guest)","revision":0},null],"players":[{"bot":null,"name":"sam (guest)","present":true},{"bot":"easy","name":"easy bot 2","present":true}],"snapshot":[{"map":"11111111111111100000000000011000000000000110000000000001100000000000011000000000000110000000000001100000000000011000000000000110000000000001100000000000011000000000000111111111111111","pending":[null,null],"resting":false,"snakes":[[[11,1]],[[1,12]]],"steps":["",""],"options":{"map":null,"pace":0.0,"timeout":60.0,"walls":0,"level":"easy","players":1},"turn":0},{"now":0.0,"players":[{"bot":null,"name":"sam (guest)","present":true},{"bot":"easy","name":"easy bot 2","present":true}],"random":{"counter":0,"seed":"12cc512fd11b897992dfe3f53ec01595"},"result":null,"ticks":0,"timers":[{"args":[],"due":60.0,"method":"time_out","shown":true}]}],"version":"1"},"matches":1,"seats":[{"bot":null,"holder":[null,null],"is_filler":false,"number":0,"person":{"account":null,"key":"guest:a1c222c46fd992e1abef028f","name":"sam (guest)","revision":0}},{"bot":"easy","holder":["guest:a1c222c46fd992e1abef028f",null],"is_filler":true,"number":1,"person":null}]}' AS BLOB));
INSERT INTO worlds VALUES (13, 1, 1, 386, NULL, CAST('{"charter":{"creator":{"account":null,"key":"guest:a2a6077bb6e3506b66fe6637","name":"sue (guest)","revision":0},"game":"snake","holder":["guest:a2a6077bb6e3506b66fe6637",null],"is_rated":false,"options":{"map":null,"pace":0.0,"timeout":60.0,"walls":0,"level":"normal","players":2},"password":null,"seed":null},"match":{"is_over":false,"is_under_way":true,"journal_size":0,"people":[{"account":null,"key":"guest:a2a6077bb6e3506b66fe6637","name":"sue (guest)","revision":0},{"account":null,"key":"guest:61ff00a6d597f58ee5a4a429","name":"sid (guest)","revision":0}],"players":[{"bot":null,"name":"sue (guest)","present":true},{"bot":null,"name":"sid (guest)","present":true}],"snapshot":[{"map":"11111111111111100000000000011000000000000110000000000001100000000000011000000000000110000000000001100000000000011000000000000110000000000001100000000000011000000000000111111111111111","pending":[null,null],"resting":false,"snakes":[[[11,1]],[[1,12]]],"steps":["",""],"options":{"map":null,"pace":0.0,"timeout":60.0,"walls":0,"level":"normal","players":2},"turn":0},{"now":0.0,"players":[{"bot":null,"name":"sue (guest)","present":true},{"bot":null,"name":"sid (guest)","present":true}],"random":{"counter":0,"seed":"4125c65d4fe3df78420a63030546197b"},"result":null,"ticks":0,"timers":[{"args":[],"due":60.0,"method":"time_out","shown":true}]}],"version":"1"},"matches":1,"seats":[{"bot":null,"holder":[null,null],"is_filler":false,"number":0,"person":{"account":null,"key":"guest:a2a6077bb6e3506b66fe6637","name":"sue (guest)","revision":0}},{"bot":null,"holder":[null,null],"is_filler":false,"number":1,"person":{"account":null,"key":"guest:61ff00a6d597f58ee5a4a429","name":"sid (guest)","revision":0}}]}' AS BLOB));
INSERT INTO worlds VALUES (14, 1, 1, 398, NULL, CAST('{"charter":{"creator":{"account":null,"key":"guest:627805597294c826eba25f4e","name":"bea (guest)","revision":0},"game":"board","holder":["guest:627805597294c826eba25f4e",null],"is_rated":false,"options":{"level":"normal","players":3},"password":null,"seed":null},"match":{"is_over":false,"is_under_way":true,"journal_size":0,"people":[{"account":null,"key":"guest:627805597294c826eba25f4e","name":"bea (guest)","revision":0},{"account":null,"key":"guest:e2eaeac6b40830234135b965","name":"ben (guest)","revision":0},{"account":null,"key":"guest:04d39bd294cf76e36d43c025","name":"bo (guest)","revision":0}],"players":[{"bot":null,"name":"bea (guest)","present":true},{"bot":null,"name":"ben (guest)","present":true},{"bot":null,"name":"bo (guest)","present":true}],"snapshot":[{"current":0,"gems":[[0,0,4,2,0,0,0],[4,0,0,4,2,4,0],[0,5,2,0,1,0,2],[1,5,4,0,0,0,1],[0,5,5,2,0,5,0],[4,0,0,0,0,2,4],[0,0,4,2,5,0,0]],"hands":[[1,4,3],[4,3,4],[3,4,4]],"pawns":[[0,0],[6,6],[0,6]],"round":1,"scores":[0,0,0],"options":{"level":"normal","players":3},"turn":0},{"now":0.0,"players":[{"bot":null,"name":"bea (guest)","present":true},{"bot":null,"name":"ben (guest)","present":true},{"bot":null,"name":"bo (guest)","present":true}],"random":{"counter":57,"seed":"39a4f235010b3d8f24c624ff4c3597d5"},"result":null,"ticks":0,"timers":[{"args":[],"due":30.0,"method":"time_out","shown":true}]}],"version":"1"},"matches":1,"seats":[{"bot":null,"holder":[null,null],"is_filler":false,"number":0,"person":{"account":null,"key":"guest:627805597294c826eba25f4e","name":"bea (guest)","revision":0}},{"bot":null,"holder":[null,null],"is_filler":false,"number":1,"person":{"account":null,"key":"guest:e2eaeac6b40830234135b965","name":"ben (guest)","revision":0}},{"bot":null,"holder":[null,null],"is_filler":false,"number":2,"person":{"account":null,"key":"guest:04d39bd294cf76e36d43c025","name":"bo (guest)","revision":0}}]}' AS BLOB));
INSERT INTO worlds VALUES (15, 1, 1, 414, NULL, CAST('{"charter":{"creator":{"account":null,"key":"guest:fb9c4d78b1376276fa77c924","name":"tia (guest)","revision":0},"game":"tictactoe","holder":["guest:fb9c4d78b1376276fa77c924",null],"is_rated":false,"options":{"level":"normal","players":2},"password":null,"seed":null},"match":{"is_over":false,"is_under_way":true,"journal_size":0,"people":[{"account":null,"key":"guest:fb9c4d78b1376276fa77c924","name":"tia (guest)","revision":0},{"account":null,"key":"guest:cbfba4c814c0ec61346f5128","name":"tom (guest)","revision":0}],"players":[{"bot":null,"name":"tia (guest)","present":true},{"bot":null,"name":"tom (guest)","present":true}],"snapshot":[{"board":"123456789","options":{"level":"normal","players":2},"turn":0},{"now":0.0,"players":[{"bot":null,"name":"tia (guest)","present":true},{"bot":null,"name":"tom (guest)","present":true}],"random":{"counter":0,"seed":"a0a3beebf22839b9c2d0f0fc281ac1ae"},"result":null,"ticks":0,"timers":[{"args":[],"due":30.0,"method":"time_out","shown":true}]}],"version":"a41d12bb32af1034"},"matches":1,"seats":[{"bot":null,"holder":[null,null],"is_filler":false,"number":0,"person":{"account":null,"key":"guest:fb9c4d78b1376276fa77c924","name":"tia (guest)","revision":0}},{"bot":null,"holder":[null,null],"is_filler":false,"number":1,"person":{"account":null,"key":"guest:cbfba4c814c0ec61346f5128","name":"tom (guest)","revision":0}}]}' AS BLOB));
INSERT INTO worlds VALUES (11, 1, 1, 420, NULL, CAST('{"charter":{"creator":null,"game":"rps","holder":[null,null],"is_rated":true,"options":{"level":"normal","players":2},"password":null,"seed":null},"match":{"is_over":false,"is_under_way":true,"journal_size":38,"people":[{"account":2,"key":"account:2","name":"bob","revision":0},{"account":3,"key":"account:3","name":"Zoë","revision":0}],"players":[{"bot":null,"name":"bob","present":true},{"bot":null,"name":"Zoë","present":true}],"snapshot":[{"picks":["",""],"rounds":["rp"],"scores":[0,1],"options":{"level":"normal","players":2},"turn":1},{"now":0.0,"players":[{"bot":null,"name":"bob","present":true},{"bot":null,"name":"Zoë","present":true}],"random":{"counter":0,"seed":"113f4d98464d93dc07c959d705ff8e08"},"result":null,"ticks":0,"timers":[{"args":[],"due":15.0,"method":"time_out","shown":true}]}],"version":"1"},"matches":1,"seats":[{"bot":null,"holder":[null,null],"is_filler":false,"number":0,"person":{"account":2,"key":"account:2","name":"bob","revision":0}},{"bot":null,"holder":[null,null],"is_filler":false,"number":1,"person":{"account":3,"key":"account:3","name":"Zoë","revision":0}}]}' AS BLOB));
INSERT INTO worlds VALUES (16, 1, 1, 425, NULL, CAST('{"charter":{"creator":{"account":null,"key":"guest:bc2d08794fc4638cd36aed9b","name":"pia (guest)","revision":0},"game":"puyo","holder":["guest:bc2d08794fc4638cd36aed9b",null],"is_rated":false,"options":{"level":"normal","players":2},"password":null,"seed":null},"match":{"is_over":false,"is_under_way":true,"journal_size":0,"people":[{"account":null,"key":"guest:bc2d08794fc4638cd36aed9b","name":"pia (guest)","revision":0},{"account":null,"key":"guest:d9a8622e8d035939426415e2","name":"pat (guest)","revision":0}],"players":[{"bot":null,"name":"pia (guest)","present":true},{"bot":null,"name":"pat (guest)","present":true}],"snapshot":[{"changed_at":0,"pairs":["GY","RG","YG","BG","GR","YR","RG","YB","YY","YB","GY","GY","GG","GR","RG","GB","RG","YB","BB","BG","GY","YB","YG","GB","GG","BY","GY","GR","BY","BY","GG","RR","BR","BG","RG","BG","RG","RR","BG","RR","BR","YR","RR","YB","YR","GG","GB","BB","GR","YB","RG","RG","YR","RY","YB","BR","BG","BB","BB","YB","YR","GG","BR","BR","YB","RY","GY","BR","RR","RY","BB","BB","BY","RR","RR","RR","RY","BY","YR","GY","GY","BY","RY","BY","RR","YG","YR","GB","RY","YY","YR","GB","YB","RB","BG","RB","BG","YG","GG","BG","BB","BY","GR","BY","YY","GR","YR","YB","GY","YB","GG","YY","RG","RB","GG","RG","YY","GY","BY","YG","BG","BR","BR","YY","GR","RG","RB","RB"],"rate":70,"sides":[{"all_clear":false,"chain":0,"dealt":1,"due":8,"field":{"bits":0},"held":0,"leftover_points":0,"longest_chain":0,"pair":{"colours":"GY","column":3,"direction":"up","falls_at":8,"fast":false,"jammed_at":null,"locks_at":null,"lowest_rest":14,"row":12},"phase":"fall","popping":[],"queued":0,"score":0,"turn":1},{"all_clear":false,"chain":0,"dealt":1,"due":8,"field":{"bits":0},"held":0,"leftover_points":0,"longest_chain":0,"pair":{"colours":"GY","column":3,"direction":"up","falls_at":8,"fast":false,"jammed_at":null,"locks_at":null,"lowest_rest":14,"row":12},"phase":"fall","popping":[],"queued":0,"score":0,"turn":1}],"stage":null,"ticks":0,"options":{"level":"normal","players":2},"turn":0},{"now":0.0,"players":[{"bot":null,"name":"pia (guest)","present":true},{"bot":null,"name":"pat (guest)","present":true}],"random":{"counter":256,"seed":"ce38e68d2d2fd176b6f85354923e6bc2"},"result":null,"ticks":0,"timers":[{"args":[],"due":96.0,"method":"lower_rate","shown":false}]}],"version":"1"},"matches":1,"seats":[{"bot":null,"holder":[null,null],"is_filler":false,"number":0,"person":{"account":null,"key":"guest:bc2d08794fc4638cd36aed9b","name":"pia (guest)","revision":0}},{"bot":null,"holder":[null,null],"is_filler":false,"number":1,"person":{"account":null,"key":"guest:d9a8622e8d035939426415e2","name":"pat (guest)","revision":0}}]}' AS BLOB));
CREATE INDEX ix_worlds_node ON worlds (node);
CREATE TABLE participants (
	record INTEGER NOT NULL,
	seat INTEGER NOT NULL,
	person TEXT NOT NULL,
	rated DOUBLE,
	rating_before INTEGER,
	rating_after INTEGER,
	PRIMARY KEY (record, seat),
	FOREIGN KEY(record) REFERENCES records (id)
);
INSERT INTO participants VALUES (1, 0, 'account:2', 1798917479.8039753, 1500, 1456);
INSERT INTO participants VALUES (1, 1, 'account:3', 1798917479.8039753, 1500, 1583);
INSERT INTO participants VALUES (2, 0, 'account:4', 1798917479.9278598, 1500, 1449);
INSERT INTO participants VALUES (2, 1, 'account:2', 1798917479.9278598, 1456, 1539);
INSERT INTO participants VALUES (3, 0, 'account:3', 1798917480.0490386, 1500, 1456);
INSERT INTO participants VALUES (3, 1, 'account:1', 1798917480.0490386, 1500, 1583);
INSERT INTO participants VALUES (4, 0, 'account:1', NULL, NULL, NULL);
INSERT INTO participants VALUES (4, 1, 'guest:1f5c8cf3d6bb6a73f6c70422', NULL, NULL, NULL);
INSERT INTO participants VALUES (5, 0, 'guest:1f5c8cf3d6bb6a73f6c70422', NULL, NULL, NULL);
INSERT INTO participants VALUES (6, 0, 'account:2', NULL, NULL, NULL);
INSERT INTO participants VALUES (6, 1, 'guest:1f5c8cf3d6bb6a73f6c70422', NULL, NULL, NULL);
INSERT INTO participants VALUES (7, 0, 'account:1', NULL, NULL, NULL);
INSERT INTO participants VALUES (7, 1, 'account:2', NULL, NULL, NULL);
INSERT INTO participants VALUES (8, 0, 'guest:11f49fd77425f1184507eaee', NULL, NULL, NULL);
INSERT INTO participants VALUES (8, 1, 'guest:0d73f6b130d5d886197f2b29', NULL, NULL, NULL);
CREATE INDEX participants_history ON participants (person, record);
CREATE INDEX participants_rated ON participants (person, rated);
CREATE TABLE ratings (
	account INTEGER NOT NULL,
	game TEXT NOT NULL,
	mu DOUBLE NOT NULL,
	sigma DOUBLE NOT NULL,
	shown INTEGER NOT NULL,
	matches INTEGER NOT NULL,
	PRIMARY KEY (account, game),
	FOREIGN KEY(account) REFERENCES accounts (id)
);
INSERT INTO ratings VALUES (3, 'rps', 27.635389493140497, 8.06590141354368, 1583, 1);
INSERT INTO ratings VALUES (4, 'rps', 22.061229216078537, 8.05812813545915, 1449, 1);
INSERT INTO ratings VALUES (2, 'rps', 25.117805379000227, 7.824804991067356, 1539, 2);
INSERT INTO ratings VALUES (3, 'tictactoe', 22.364610506859503, 8.06590141354368, 1456, 1);
INSERT INTO ratings VALUES (1, 'tictactoe', 27.635389493140497, 8.06590141354368, 1583, 1);
CREATE INDEX ratings_ranking ON ratings (game, shown, account);

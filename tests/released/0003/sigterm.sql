CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO alembic_version VALUES ('0003');
CREATE TABLE accounts (
	id INTEGER NOT NULL,
	name TEXT NOT NULL,
	name_key TEXT NOT NULL,
	password_hash TEXT NOT NULL,
	is_admin BOOLEAN NOT NULL,
	is_banned BOOLEAN NOT NULL,
	revision BIGINT NOT NULL,
	created DOUBLE NOT NULL, person TEXT, subject TEXT, look_key TEXT,
	PRIMARY KEY (id),
	UNIQUE (name_key)
);
INSERT INTO accounts VALUES (1, 'ada', 'ada', '$argon2id$v=19$m=19456,t=2,p=1$SbhAReLmtvtUrJcCoh5g/w$XqDGy6RL3ijaeIFaIDSknJw5kchM5Vp0wuE91Fvl1S8', 1, 0, 0, 1799027246.9134078, 'account:1', NULL, 'ada');
INSERT INTO accounts VALUES (2, 'bob', 'bob', '$argon2id$v=19$m=19456,t=2,p=1$jL99NWKzJz9MGDN5n+PKjw$gYYZg++mYoxmUOKstON9cgkdtlvDStMVNXoWH4yrrPk', 0, 0, 0, 1799027246.9488132, 'account:2', NULL, 'bob');
INSERT INTO accounts VALUES (3, 'Zoë', 'zoë', '$argon2id$v=19$m=19456,t=2,p=1$ZcTlczdp0ovfBw2uCpIUXg$7dmpbNLkb0lFD26ofSwlG6ErAul539k4UxlmIFobCNo', 0, 0, 0, 1799027246.999984, 'account:3', NULL, 'zoë');
INSERT INTO accounts VALUES (4, 'eve', 'eve', '$argon2id$v=19$m=19456,t=2,p=1$BMBvZpSP1ITlgAeBIBovrA$+8YcowFFWtuZ66AnZcUaaBUgHLJgdp4+Vmeu6TxZcyo', 0, 1, 1, 1799027247.0536182, 'account:4', NULL, 'eve');
CREATE INDEX ix_accounts_revision ON accounts (revision);
CREATE TABLE batches (
	node BIGINT NOT NULL,
	number BIGINT NOT NULL,
	tails BLOB NOT NULL,
	PRIMARY KEY (node, number)
);
INSERT INTO batches VALUES (1, 309, CAST('[[8,41.85,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 310, CAST('[[8,42.1,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 311, CAST('[[8,42.35,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 312, CAST('[[8,42.6,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 313, CAST('[[8,42.85,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 314, CAST('[[8,43.1,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 315, CAST('[[8,43.35,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 316, CAST('[[8,43.6,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 317, CAST('[[8,43.85,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 318, CAST('[[8,44.1,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 319, CAST('[[8,44.35,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 320, CAST('[[8,44.6,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 321, CAST('[[8,44.85,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 322, CAST('[[8,45.1,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 323, CAST('[[8,45.35,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 324, CAST('[[8,45.6,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 325, CAST('[[8,45.85,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 326, CAST('[[8,46.1,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 327, CAST('[[8,46.35,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 328, CAST('[[8,46.6,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 329, CAST('[[8,46.85,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 330, CAST('[[8,47.1,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 331, CAST('[[8,47.35,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 332, CAST('[[8,47.6,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 333, CAST('[[8,47.85,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 334, CAST('[[8,48.1,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 335, CAST('[[8,48.35,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 336, CAST('[[8,48.6,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 337, CAST('[[8,48.85,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 338, CAST('[[8,49.1,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 339, CAST('[[8,49.35,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 340, CAST('[[8,49.6,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 341, CAST('[[8,49.85,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 342, CAST('[[8,50.1,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 343, CAST('[[8,50.35,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 344, CAST('[[8,50.6,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 345, CAST('[[8,50.85,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 346, CAST('[[8,51.0,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 350, CAST('[[9,0.002,[[0.002,"play",0,"1"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 351, CAST('[[9,0.003,[[0.003,"play",1,"3"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 352, CAST('[[9,0.035,[[0.035,"play",0,"2"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 353, CAST('[[9,0.041,[[0.041,"play",1,"5"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 354, CAST('[[9,0.075,[[0.075,"play",0,"4"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 356, CAST('[[8,51.15,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 358, CAST('[[8,51.4,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 359, CAST('[[8,51.65,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 360, CAST('[[8,51.9,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 361, CAST('[[8,52.15,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 362, CAST('[[8,52.3,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 366, CAST('[[12,0.0,[[0.0,"play",1,"down"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 368, CAST('[[12,0.009,[[0.009,"play",0,"up"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 369, CAST('[[12,0.01,[[0.01,"play",1,"left"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 374, CAST('[[13,0.002,[[0.002,"play",0,"up"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 375, CAST('[[13,0.004,[[0.004,"play",1,"left"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 376, CAST('[[13,0.005,[[0.005,"play",0,"up"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 377, CAST('[[13,0.006,[[0.006,"play",1,"left"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 378, CAST('[[13,0.007,[[0.007,"play",0,"up"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 379, CAST('[[13,0.009,[[0.009,"play",1,"left"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 380, CAST('[[13,0.01,[[0.01,"play",0,"up"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 386, CAST('[[14,0.002,[[0.002,"play",0,"2 right"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 387, CAST('[[14,0.003,[[0.003,"play",1,"1 left"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 388, CAST('[[14,0.006,[[0.006,"play",2,"3 down"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 389, CAST('[[14,0.007,[[0.007,"play",0,"2 right"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 390, CAST('[[14,0.009,[[0.009,"play",1,"1 right"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 391, CAST('[[14,0.01,[[0.01,"play",2,"1 left"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 392, CAST('[[14,0.012,[[0.012,"play",0,"3 down"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 393, CAST('[[14,0.013,[[0.013,"play",1,"3 left"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 394, CAST('[[14,0.014,[[0.014,"play",2,"2 left"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 395, CAST('[[14,0.016,[[0.016,"play",0,"3 up"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 396, CAST('[[14,0.017,[[0.017,"play",1,"pass 4"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 397, CAST('[[14,0.018,[[0.018,"play",2,"3 left"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 401, CAST('[[8,52.4,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 402, CAST('[[15,0.006,[[0.006,"play",0,"1"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 403, CAST('[[15,0.007,[[0.007,"play",1,"3"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 404, CAST('[[15,0.009,[[0.009,"play",0,"2"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 405, CAST('[[15,0.011,[[0.011,"play",1,"5"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 408, CAST('[[11,0.003,[[0.003,"play",0,"r"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 413, CAST('[[8,52.65,[]],[16,0.2,[[0.0,"play",0,"D"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 414, CAST('[[8,52.9,[]],[16,0.43333333333333335,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 415, CAST('[[8,53.15,[]],[16,0.7,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 416, CAST('[[8,53.4,[]],[16,0.9333333333333333,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 417, CAST('[[8,53.65,[]],[16,1.2,[[1.1666666666666667,"play",0,"D"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 418, CAST('[[8,53.9,[]],[16,1.4333333333333333,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 419, CAST('[[8,54.15,[]],[16,1.7,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 420, CAST('[[8,54.4,[]],[16,1.9666666666666666,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 421, CAST('[[8,54.65,[]],[16,2.2,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 422, CAST('[[8,54.9,[]],[16,2.466666666666667,[[2.2666666666666666,"play",0,"D"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 423, CAST('[[8,55.15,[]],[16,2.7,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 424, CAST('[[8,55.45,[]],[16,2.966666666666667,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 425, CAST('[[8,55.7,[]],[16,3.2,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 426, CAST('[[8,55.95,[]],[16,3.466666666666667,[[3.3,"play",0,"D"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 427, CAST('[[8,56.2,[]],[16,3.7,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 428, CAST('[[8,56.45,[]],[16,3.966666666666667,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 429, CAST('[[8,56.7,[]],[16,4.2,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 430, CAST('[[8,56.95,[]],[16,4.466666666666667,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 431, CAST('[[8,57.2,[]],[16,4.7,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 432, CAST('[[8,57.45,[]],[16,4.966666666666667,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 433, CAST('[[8,57.7,[]],[16,5.2,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 434, CAST('[[8,57.95,[]],[16,5.466666666666667,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 435, CAST('[[8,58.0,[]],[11,5.571,[]],[12,5.684,[]],[13,5.649,[]],[14,5.618,[]],[15,5.589,[]],[16,5.533333333333333,[]]]' AS BLOB));
CREATE TABLE counters (
	name TEXT NOT NULL,
	value BIGINT NOT NULL,
	PRIMARY KEY (name)
);
INSERT INTO counters VALUES ('world', 16);
INSERT INTO counters VALUES ('revision', 1);
INSERT INTO counters VALUES ('probe', 0);
INSERT INTO counters VALUES ('cluster', 306654487691937635);
INSERT INTO counters VALUES ('uptime', 0);
INSERT INTO counters VALUES ('profiles', 0);
INSERT INTO counters VALUES ('orders', 2);
CREATE TABLE journal_parts (
	id INTEGER NOT NULL,
	world BIGINT NOT NULL,
	"match" BIGINT NOT NULL,
	lines BLOB NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO journal_parts VALUES (1, 8, 1, CAST('[0.0,"play",0,"up"]
[0.0,"play",1,"up"]
[1.0,"join",2,"{\"bot\":null,\"id\":\"4f7f3fc070dbee9d\",\"name\":\"cora (guest)\",\"present\":true,\"profile\":null}"]
' AS BLOB));
INSERT INTO journal_parts VALUES (2, 8, 1, CAST('[1.0,"play",2,"left"]
[1.0,"leave",1,""]
' AS BLOB));
INSERT INTO journal_parts VALUES (3, 12, 1, CAST('[0.0,"play",1,"down"]
' AS BLOB));
INSERT INTO journal_parts VALUES (4, 11, 1, CAST('[0.0,"play",0,"r"]
' AS BLOB));
INSERT INTO journal_parts VALUES (5, 11, 1, CAST('[0.0,"play",1,"p"]
' AS BLOB));
CREATE INDEX ix_journal_parts_world ON journal_parts (world);
CREATE TABLE nodes (
	id INTEGER NOT NULL,
	expires DOUBLE NOT NULL,
	last_batch BIGINT NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO nodes VALUES (1, 0.0, 435);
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
INSERT INTO records VALUES (1, 1, 1, 'rps', 1799027249.6634414, 1, 0, CAST('["bob","Zoë"]' AS BLOB), CAST('{"places":[2,1],"reason":"3-0","teams":[],"winners":[1]}' AS BLOB), CAST('{"access":"all","crash":null,"duration":0.1,"game":"rps","journal":null,"options":{"level":"normal","players":2},"players":[{"bot":null,"id":"1544d19931a7e2d2","name":"bob","present":true,"profile":null},{"bot":null,"id":"799b0dea34674c98","name":"Zoë","present":true,"profile":null}],"result":{"places":[2,1],"reason":"3-0","teams":[],"winners":[1]},"seed":"b69a933af0d0b3f5348ed70a54ceacd3","summary":{"seat":null,"turn":3,"names":["bob","Zoë"],"scores":[0,3],"rounds":["rp","rp","rp"],"picked":[false,false],"pick":null,"over":true},"version":"1"}' AS BLOB), X'789c8b36d0333034d4512ac849ac54d231d0512a528ae58a06099ac00441b25041536c2acdb028b434c1546888a60e0046fd1e07');
INSERT INTO records VALUES (2, 2, 1, 'rps', 1799027249.8279757, 1, 0, CAST('["eve","bob"]' AS BLOB), CAST('{"places":[2,1],"reason":"3-0","teams":[],"winners":[1]}' AS BLOB), CAST('{"access":"all","crash":null,"duration":0.084,"game":"rps","journal":null,"options":{"level":"normal","players":2},"players":[{"bot":null,"id":"a79f4f499943df23","name":"eve","present":true,"profile":null},{"bot":null,"id":"1544d19931a7e2d2","name":"bob","present":true,"profile":null}],"result":{"places":[2,1],"reason":"3-0","teams":[],"winners":[1]},"seed":"213a213cd7ff29d752a184a5f1908739","summary":{"seat":null,"turn":3,"names":["eve","bob"],"scores":[0,3],"rounds":["rp","rp","rp"],"picked":[false,false],"pick":null,"over":true},"version":"1"}' AS BLOB), X'789c8b36d0333030d2512ac849ac54d231d0512a528ae58a060a1a1ac204410ca8a089311695266658545a6033d3c2044d25009d3c1ea1');
INSERT INTO records VALUES (3, 3, 1, 'tictactoe', 1799027250.0134223, 1, 0, CAST('["Zoë","ada"]' AS BLOB), CAST('{"places":[2,1],"reason":"three in a row","teams":[],"winners":[1]}' AS BLOB), CAST('{"access":"replay","crash":null,"duration":0.099,"game":"tictactoe","journal":null,"options":{"level":"normal","players":2},"players":[{"bot":null,"id":"799b0dea34674c98","name":"Zoë","present":true,"profile":null},{"bot":null,"id":"53fb4b64058bcaa2","name":"ada","present":true,"profile":null}],"result":{"places":[2,1],"reason":"three in a row","teams":[],"winners":[1]},"seed":"fe89f2558119eddc7091d26296868872","summary":{"board":"XXOXO6O89","yours":false},"version":"78714e8b7c229dbe"}' AS BLOB), X'789c8b36d03330d4512ac849ac54d231d05132548ae58a068999c10481b2c6504153232495463041732495a650414b6324952630414b2495e6404100351e1d0f');
INSERT INTO records VALUES (4, 4, 1, 'board', 1799027250.543293, 0, 0, CAST('["ada","gus (guest)"]' AS BLOB), CAST('{"places":[1,2],"reason":"12 rounds were played","teams":[],"winners":[0]}' AS BLOB), CAST('{"access":"all","crash":null,"duration":0.461,"game":"board","journal":null,"options":{"level":"normal","players":2},"players":[{"bot":null,"id":"53fb4b64058bcaa2","name":"ada","present":true,"profile":null},{"bot":null,"id":"7856f045a37476cc","name":"gus (guest)","present":true,"profile":null}],"result":{"places":[1,2],"reason":"12 rounds were played","teams":[],"winners":[0]},"seed":"15a47700ee6814d103e4891e0944ca1b","summary":{"seat":null,"turn":24,"round":12,"rounds":12,"current":null,"names":["ada","gus (guest)"],"gems":[[0,0,2,0,0,3,0],[0,0,0,2,0,0,0],[5,0,4,0,0,3,0],[0,0,0,0,0,1,0],[3,5,0,2,5,0,3],[0,3,2,0,0,1,3],[3,0,0,0,0,0,0]],"pawns":[[1,6],[6,3]],"scores":[14,4],"hand":null,"legal":[],"over":true},"version":"1"}' AS BLOB), X'789c7591cd0ac2301084ef3e45c9b9c8eeec36c9bb140f82bf50b488227d7bf510ba0bee351f5f663219694b247d9aa7fd927aea13778febf9f24cbbcdf8458c86f887a6e3a9115523c1498371609daa61502d46128b18b69e7487fbfbd64875d29ac4595cbbd7dccec318105cb9a6c03dc74e00e5a018349a00d51653478a734c35810f6ad5043978bf647531f6b25ca31c258efe54b9b8152c1a8a1b6e9d4133ff9be103847ca209');
INSERT INTO records VALUES (5, 5, 1, 'snake', 1799027251.3960605, 0, 0, CAST('["gus (guest)","easy bot 2"]' AS BLOB), CAST('{"places":[2,1],"reason":"gus (guest) crashed","teams":[],"winners":[1]}' AS BLOB), CAST('{"access":"all","crash":null,"duration":0.778,"game":"snake","journal":null,"options":{"map":null,"pace":0.0,"timeout":null,"walls":36,"level":"easy","players":1},"players":[{"bot":null,"id":"7856f045a37476cc","name":"gus (guest)","present":true,"profile":null},{"bot":"easy","id":"","name":"easy bot 2","present":true,"profile":null}],"result":{"places":[2,1],"reason":"gus (guest) crashed","teams":[],"winners":[1]},"seed":"36df34264c6a688590644e95b3713813","summary":{"starts":[[11,1],[1,12]],"map":"11111111111111100010110100011000101000101110001000000001100100000010111000011110000110011000011001100001111000011101000000100110000000010001110100010100011000101101000111111111111111","steps":["100000000001220","322223300332303"]},"version":"1"}' AS BLOB), X'789c7592cb0a02310c45f77e46d76548d3e6d16f195c083e61d0411499bf77639d22d7edcde1701332d240e431ccd36e099162b85f4ee747d86e461a58731ba418a6c3f19b5b97ef6fafeb2777e944cfb9a598ce9c019d59312d8668654c57e8ae0af7298cdc250ba655116dbdbba5428895c4882da8b3940a5b882744bb437a3d53072b0b3c9e6ac2ffa08aed467df3556429813dad30a6cb1fbbf96ff93739ddb4f0');
INSERT INTO records VALUES (6, 6, 1, 'tictactoe', 1799027251.5498784, 0, 1, CAST('["bob","gus (guest)"]' AS BLOB), CAST('{"places":[2,1],"reason":"three in a row","teams":[],"winners":[1]}' AS BLOB), CAST('{"access":"replay","crash":null,"duration":0.089,"game":"tictactoe","journal":null,"options":{"level":"normal","players":2},"players":[{"bot":null,"id":"1544d19931a7e2d2","name":"bob","present":true,"profile":null},{"bot":null,"id":"7856f045a37476cc","name":"gus (guest)","present":true,"profile":null}],"result":{"places":[2,1],"reason":"three in a row","teams":[],"winners":[1]},"seed":"b6551fc9e201f217e1117d098a73281f","summary":{"board":"XXOXO6O89","yours":false},"version":"78714e8b7c229dbe"}' AS BLOB), X'789c8b36d0333030d3512ac849ac54d231d05132548ae58a06095ac2040d75948ca1822616482a8da082a686482a4da18216a6482a4d6082c8669a030501504d1d45');
INSERT INTO records VALUES (7, 7, 1, 'puyo', 1799027257.4027932, 0, 0, CAST('["ada","bob"]' AS BLOB), CAST('{"places":[1,1],"reason":"ada and bob topped out","teams":[],"winners":[]}' AS BLOB), CAST('{"access":"all","crash":null,"duration":5.8,"game":"puyo","journal":null,"options":{"level":"normal","players":2},"players":[{"bot":null,"id":"53fb4b64058bcaa2","name":"ada","present":true,"profile":null},{"bot":null,"id":"1544d19931a7e2d2","name":"bob","present":true,"profile":null}],"result":{"places":[1,1],"reason":"ada and bob topped out","teams":[],"winners":[]},"seed":"51fae691472ec98310ff5f9ffbe4f5a0","summary":{"seat":null,"names":["ada","bob"],"stage":null,"rate":70,"over":true,"sides":[{"field":["..G...","..Y...","..R...","..R...","..R...","..Y...","..G...","..R...","..R...","..Y...","..Y...","..B..."],"phase":"lost","turn":6,"pair":null,"next":["RY","BB"],"score":0,"chain":0,"popping":[],"all_clear":false,"queued":0,"held":0},{"field":["..G...","..Y...","..R...","..R...","..R...","..Y...","..G...","..R...","..R...","..Y...","..Y...","..B..."],"phase":"lost","turn":6,"pair":null,"next":["RY","BB"],"score":0,"chain":0,"popping":[],"all_clear":false,"queued":0,"held":0}],"longest_chains":[0,0]},"version":"1"}' AS BLOB), X'789c8b36d033d0512ac849ac54d201325c9462b9a291840ca142867a866628c01c5d136e1530338cf48c505598a19b815b05cc0c633d63744d484230552668e6603816a7029809a668bec13001a702a80900777f4efd');
INSERT INTO records VALUES (8, 9, 1, 'tictactoe', 1799027308.5762267, 0, 0, CAST('["fay (guest)","finn (guest)"]' AS BLOB), CAST('{"places":[2,1],"reason":"three in a row","teams":[],"winners":[1]}' AS BLOB), CAST('{"access":"replay","crash":null,"duration":0.079,"game":"tictactoe","journal":null,"options":{"level":"normal","players":2},"players":[{"bot":null,"id":"d04cc62004fc8c1e","name":"fay (guest)","present":true,"profile":null},{"bot":null,"id":"4ac70e91a3d9706c","name":"finn (guest)","present":true,"profile":null}],"result":{"places":[2,1],"reason":"three in a row","teams":[],"winners":[1]},"seed":"560d08a7883cc3ea3bb74dc8db985dcb","summary":{"board":"XXOXO6O89","yours":false},"version":"78714e8b7c229dbe"}' AS BLOB), X'789c8b36d0333030d2512ac849ac54d231d05132548ae58a06091ac3040d75948ca182c6a6482a8da0822686482a4da182e6c82a4d608296482acd8182004a621d34');
CREATE TABLE tokens (
	digest BLOB NOT NULL,
	person TEXT NOT NULL,
	identity BLOB NOT NULL,
	expires DOUBLE NOT NULL,
	PRIMARY KEY (digest)
);
INSERT INTO tokens VALUES (X'32c3489b9ecccb7f86a805524c3244734c3b8956b4109cf4ad7ace1da402c9cd', 'account:1', CAST('{"account":1,"key":"account:1","name":"ada","revision":0}' AS BLOB), 2799027257.422967);
INSERT INTO tokens VALUES (X'a5a2d92df9e63bd91931becbd645b59856e2bd189a54434055af570d6fd72e33', 'account:2', CAST('{"account":2,"key":"account:2","name":"bob","revision":0}' AS BLOB), 2799027257.425932);
INSERT INTO tokens VALUES (X'dba8ff3795c8d48a40d0fce4164007517e0f7df5010ee6fdcb9eebdf3c729f8d', 'account:4', CAST('{"account":4,"key":"account:4","name":"eve","revision":0}' AS BLOB), 2799027257.4281406);
INSERT INTO tokens VALUES (X'beed6144fabb18577492ff1cc0d8dcde0efaacaa4c3235b7bde65997463ae73a', 'guest:772d833a91cace94a41bef51', CAST('{"account":null,"key":"guest:772d833a91cace94a41bef51","name":"gus (guest)","revision":0}' AS BLOB), 2799027257.4327006);
INSERT INTO tokens VALUES (X'64a75c79e7d899f2d12f1615ec0257a47a6bb99d52da0de23d87cc20572617cd', 'guest:926b0ac561d09d61742259c5', CAST('{"account":null,"key":"guest:926b0ac561d09d61742259c5","name":"cleo (guest)","revision":0}' AS BLOB), 2799027257.466616);
INSERT INTO tokens VALUES (X'71df1747d4ceefbdcc11857699a8e7e11139cef040c3bb27ae02d9d4171089b3', 'guest:69c04e5b655bc1d565f3b031', CAST('{"account":null,"key":"guest:69c04e5b655bc1d565f3b031","name":"carl (guest)","revision":0}' AS BLOB), 2799027257.4682093);
INSERT INTO tokens VALUES (X'c962e3445857376413a2db6674f204c17c323b340d9d60a63f36889130774dc9', 'guest:8f76cb65256e79e55e02c336', CAST('{"account":null,"key":"guest:8f76cb65256e79e55e02c336","name":"cora (guest)","revision":0}' AS BLOB), 2799027258.4797864);
INSERT INTO tokens VALUES (X'9dc819d5c7fc203d847df2ba401e52edd3465756b942d76fba3d7ac652887ee0', 'guest:f84f1496f750f426cdc52259', CAST('{"account":null,"key":"guest:f84f1496f750f426cdc52259","name":"fay (guest)","revision":0}' AS BLOB), 2799027308.4933834);
INSERT INTO tokens VALUES (X'9461ee8e0e1bbfa7a13bf0fa9a519b7d3dec2878717efd51e81ef57c8cc0adfb', 'guest:a3cb0694d80ebd73412cfa7b', CAST('{"account":null,"key":"guest:a3cb0694d80ebd73412cfa7b","name":"finn (guest)","revision":0}' AS BLOB), 2799027308.4946065);
INSERT INTO tokens VALUES (X'8a44d436d3e34fabb607a49321bbf38fdf7f018a319b9e1cf51fcd1cdbc1dc96', 'guest:367c19c4fc6e9c26551aca15', CAST('{"account":null,"key":"guest:367c19c4fc6e9c26551aca15","name":"wes (guest)","revision":0}' AS BLOB), 2799027308.6205473);
INSERT INTO tokens VALUES (X'bf033da265d11121b00288ed366a5491c6c9023d3928f9af96255469fc298b51', 'guest:3034b104685e3b774c0c1f8f', CAST('{"account":null,"key":"guest:3034b104685e3b774c0c1f8f","name":"wyn (guest)","revision":0}' AS BLOB), 2799027308.624509);
INSERT INTO tokens VALUES (X'2af2e78bb099c1a2a187328aa3d7bdfd89ceed60cc9d26b00218b896d9bd5890', 'account:2', CAST('{"account":2,"key":"account:2","name":"bob","revision":0}' AS BLOB), 2799027309.778767);
INSERT INTO tokens VALUES (X'c6ee5a05eebfb6e828e58e4cc515c693b504876918e4e8fb7de2c0ef7d2d4503', 'account:3', CAST('{"account":3,"key":"account:3","name":"Zoë","revision":0}' AS BLOB), 2799027309.7818804);
INSERT INTO tokens VALUES (X'03898a2c8a4b1965cbb95573031e99138618249e4b72ca26c1f6b004f20152a2', 'guest:591192b733eee04538d8122f', CAST('{"account":null,"key":"guest:591192b733eee04538d8122f","name":"sam (guest)","revision":0}' AS BLOB), 2799027309.7971306);
INSERT INTO tokens VALUES (X'227cb1e83b404abbcb004516b490aa6ac10117a5ffd807facf703f1949d09a28', 'guest:83ee7604e1d5e38c412b6b5a', CAST('{"account":null,"key":"guest:83ee7604e1d5e38c412b6b5a","name":"sue (guest)","revision":0}' AS BLOB), 2799027309.8318915);
INSERT INTO tokens VALUES (X'2fdc62ffa645d7a06d49125347af8caa1dccb306b4ad062bb89f651e461fef57', 'guest:3c580cf444e43bf92fd6c8b3', CAST('{"account":null,"key":"guest:3c580cf444e43bf92fd6c8b3","name":"sid (guest)","revision":0}' AS BLOB), 2799027309.8342834);
INSERT INTO tokens VALUES (X'78294e632f28e58beeeaf28a8ea9bded353df5e37c76a732c41bca8021ab64b1', 'guest:34bb5b8b3aa2ad85901c76b3', CAST('{"account":null,"key":"guest:34bb5b8b3aa2ad85901c76b3","name":"bea (guest)","revision":0}' AS BLOB), 2799027309.862958);
INSERT INTO tokens VALUES (X'b93897b520ba01bd00f944032fa6e2bb59705487396b7a50b94115c0372b4a9a', 'guest:fe9cfeed2ec26302cf4664b1', CAST('{"account":null,"key":"guest:fe9cfeed2ec26302cf4664b1","name":"ben (guest)","revision":0}' AS BLOB), 2799027309.864461);
INSERT INTO tokens VALUES (X'7fc4e4fcbb95dcbe2f00784bd66a66e3e083cf78dc70142604acacd85569a0c8', 'guest:3c80bd9025e952fb52bba522', CAST('{"account":null,"key":"guest:3c80bd9025e952fb52bba522","name":"bo (guest)","revision":0}' AS BLOB), 2799027309.865698);
INSERT INTO tokens VALUES (X'44ac90fbaae86e41cd7809076c3de264403548763122fdb224a4bba39dd595ef', 'guest:241cb16f4a36b41905b4a3bc', CAST('{"account":null,"key":"guest:241cb16f4a36b41905b4a3bc","name":"tia (guest)","revision":0}' AS BLOB), 2799027309.8939886);
INSERT INTO tokens VALUES (X'85f19e2334c787aee6811ce9ac0ee0abfb29e48b96fcd678b134299fff13e034', 'guest:2431a6a7d92863fe305ad32f', CAST('{"account":null,"key":"guest:2431a6a7d92863fe305ad32f","name":"tom (guest)","revision":0}' AS BLOB), 2799027309.8951144);
INSERT INTO tokens VALUES (X'bc760a8821c4f8a7989a8f6066c96e8a20a5486b25658305fb1373e029c61a85', 'guest:37450021b3de5ad7cd77f4c1', CAST('{"account":null,"key":"guest:37450021b3de5ad7cd77f4c1","name":"pia (guest)","revision":0}' AS BLOB), 2799027309.933114);
INSERT INTO tokens VALUES (X'0ea59a4d6dc89a9c636f12d42a320bfedea0f1c5adb64aeca776aff8f396eee2', 'guest:a8492f8d8bfbbbf242ffdd7b', CAST('{"account":null,"key":"guest:a8492f8d8bfbbbf242ffdd7b","name":"pat (guest)","revision":0}' AS BLOB), 2799027309.934595);
CREATE INDEX ix_tokens_expires ON tokens (expires);
CREATE INDEX ix_tokens_person ON tokens (person);
CREATE TABLE worlds (
	id BIGINT NOT NULL,
	"match" BIGINT NOT NULL,
	node BIGINT NOT NULL,
	batch BIGINT NOT NULL,
	tail BLOB,
	state BLOB NOT NULL, game TEXT, version TEXT, due DOUBLE, listing BLOB,
	PRIMARY KEY (id)
);
INSERT INTO worlds VALUES (4, 1, 1, 59, NULL, CAST('{"charter":{"chosen":["players"],"creator":{"account":1,"key":"account:1","name":"ada","revision":0},"game":"board","holder":["account:1",null],"is_rated":false,"options":{"level":"normal","players":2},"password":null,"seed":null},"match":null,"matches":1,"seats":[]}' AS BLOB), 'board', '1', NULL, NULL);
INSERT INTO worlds VALUES (5, 1, 1, 93, NULL, CAST('{"charter":{"chosen":["players","pace","level"],"creator":{"account":null,"key":"guest:772d833a91cace94a41bef51","name":"gus (guest)","revision":0},"game":"snake","holder":["guest:772d833a91cace94a41bef51",null],"is_rated":false,"options":{"map":null,"pace":0.0,"timeout":null,"walls":36,"level":"easy","players":1},"password":null,"seed":null},"match":null,"matches":1,"seats":[]}' AS BLOB), 'snake', '1', NULL, NULL);
INSERT INTO worlds VALUES (6, 1, 1, 105, NULL, CAST('{"charter":{"chosen":[],"creator":{"account":2,"key":"account:2","name":"bob","revision":0},"game":"tictactoe","holder":["account:2",null],"is_rated":false,"options":{"level":"normal","players":2},"password":["eVkaFNw7Sip9zn3jDCPkeQ==","v9wNjbVGTzkI2Xolwxod7/DWemP9/0onrnTmyHGB4L+1r1AcfNbW9xyaw0MGJ8Xf2IINHF9Wna6cEQGn5Zerxw=="],"seed":null},"match":null,"matches":1,"seats":[]}' AS BLOB), 'tictactoe', '78714e8b7c229dbe', NULL, NULL);
INSERT INTO worlds VALUES (7, 1, 1, 135, NULL, CAST('{"charter":{"chosen":["players"],"creator":{"account":1,"key":"account:1","name":"ada","revision":0},"game":"puyo","holder":["account:1",null],"is_rated":false,"options":{"level":"normal","players":2},"password":null,"seed":null},"match":null,"matches":1,"seats":[]}' AS BLOB), 'puyo', '1', NULL, NULL);
INSERT INTO worlds VALUES (8, 1, 1, 308, NULL, CAST('{"charter":{"chosen":["players"],"creator":{"account":null,"key":"guest:926b0ac561d09d61742259c5","name":"cleo (guest)","revision":0},"game":"coins","holder":["guest:926b0ac561d09d61742259c5",null],"is_rated":false,"options":{"level":"normal","players":2},"password":null,"seed":null},"match":{"began":null,"former":[],"is_over":false,"is_under_way":true,"journal_size":201,"people":[{"account":null,"key":"guest:926b0ac561d09d61742259c5","name":"cleo (guest)","revision":0},{"account":null,"key":"guest:69c04e5b655bc1d565f3b031","name":"carl (guest)","revision":0},{"account":null,"key":"guest:8f76cb65256e79e55e02c336","name":"cora (guest)","revision":0}],"players":[{"bot":null,"id":"b2d820a9c3fda9aa","name":"cleo (guest)","present":true,"profile":null},{"bot":null,"id":"0a4e11b31355156b","name":"carl (guest)","present":true,"profile":null}],"snapshot":["gAWVJwEAAAAAAACMEF9nYW1lc3J2XzQuY29pbnOUjAVDb2luc5STlCmBlH2UKIwHb3B0aW9uc5SMEWdhbWVzcnYuZ2FtZS5iYXNllIwHT3B0aW9uc5STlCmBlH2UKIwHcGxheWVyc5RLAowFbGV2ZWyUjAZub3JtYWyUdWKMBHR1cm6USwCMB3J1bm5lcnOUfZQoSwBoAIwGUnVubmVylJOUKYGUfZQojARjZWxslEsCSwCGlIwHaGVhZGluZ5SMAnVwlIwFc2NvcmWUSwB1YksCaBIpgZR9lChoFUsASwiGlGgXjARsZWZ0lGgZSwB1YnWMBWNvaW5zlF2UKEsHSw2GlEsUSwSGlEsQSwyGlEsXSwOGlEsSSwuGlGWMBXRpY2tzlE1AA3VifZRdlClhh5Qu",{"away":[],"now":41.6,"players":[{"bot":null,"id":"b2d820a9c3fda9aa","name":"cleo (guest)","present":true,"profile":null},{"bot":null,"id":"0a4e11b31355156b","name":"carl (guest)","present":false,"profile":null},{"bot":null,"id":"4f7f3fc070dbee9d","name":"cora (guest)","present":true,"profile":null}],"random":{"counter":562,"seed":"3fe70ce440151caf85d0aa34c52683b9"},"result":null,"ticks":832,"timers":[{"args":[],"due":60.0,"method":"end_round","shown":true}]}],"version":"8644337b062332ab"},"matches":1,"seats":[{"bot":null,"chosen":null,"has_moved":false,"holder":[null,null],"is_filler":false,"number":0,"person":{"account":null,"key":"guest:926b0ac561d09d61742259c5","name":"cleo (guest)","revision":0}},{"bot":null,"chosen":null,"has_moved":false,"holder":[null,null],"is_filler":false,"number":2,"person":{"account":null,"key":"guest:8f76cb65256e79e55e02c336","name":"cora (guest)","revision":0}}]}' AS BLOB), 'coins', '8644337b062332ab', NULL, NULL);
INSERT INTO worlds VALUES (9, 1, 1, 355, NULL, CAST('{"charter":{"chosen":[],"creator":{"account":null,"key":"guest:f84f1496f750f426cdc52259","name":"fay (guest)","revision":0},"game":"tictactoe","holder":["guest:f84f1496f750f426cdc52259",null],"is_rated":false,"options":{"level":"normal","players":2},"password":null,"seed":null},"match":{"began":null,"former":[],"is_over":true,"is_under_way":false,"journal_size":0,"people":[{"account":null,"key":"guest:f84f1496f750f426cdc52259","name":"fay (guest)","revision":0},{"account":null,"key":"guest:a3cb0694d80ebd73412cfa7b","name":"finn (guest)","revision":0}],"players":[{"bot":null,"id":"d04cc62004fc8c1e","name":"fay (guest)","present":true,"profile":null},{"bot":null,"id":"4ac70e91a3d9706c","name":"finn (guest)","present":true,"profile":null}],"snapshot":["gAWVoAAAAAAAAACMFF9nYW1lc3J2XzYudGljdGFjdG9llIwJVGljVGFjVG9llJOUKYGUfZQojAdvcHRpb25zlIwRZ2FtZXNydi5nYW1lLmJhc2WUjAdPcHRpb25zlJOUKYGUfZQojAdwbGF5ZXJzlEsCjAVsZXZlbJSMBm5vcm1hbJR1YowEdHVybpRLBowFYm9hcmSUjAlYWE9YTzZPODmUdWJ9lF2Uh5Qu",{"away":[],"now":0.079,"players":[{"bot":null,"id":"d04cc62004fc8c1e","name":"fay (guest)","present":true,"profile":null},{"bot":null,"id":"4ac70e91a3d9706c","name":"finn (guest)","present":true,"profile":null}],"random":{"counter":0,"seed":"560d08a7883cc3ea3bb74dc8db985dcb"},"result":{"places":[2,1],"reason":"three in a row","teams":[],"winners":[1]},"ticks":0,"timers":[]}],"version":"78714e8b7c229dbe"},"matches":1,"seats":[{"bot":null,"chosen":null,"has_moved":false,"holder":[null,null],"is_filler":false,"number":0,"person":{"account":null,"key":"guest:f84f1496f750f426cdc52259","name":"fay (guest)","revision":0}},{"bot":null,"chosen":null,"has_moved":false,"holder":[null,null],"is_filler":false,"number":1,"person":{"account":null,"key":"guest:a3cb0694d80ebd73412cfa7b","name":"finn (guest)","revision":0}}]}' AS BLOB), 'tictactoe', '78714e8b7c229dbe', NULL, NULL);
INSERT INTO worlds VALUES (10, 0, 1, 357, NULL, CAST('{"charter":{"chosen":["players"],"creator":{"account":null,"key":"guest:367c19c4fc6e9c26551aca15","name":"wes (guest)","revision":0},"game":"board","holder":["guest:367c19c4fc6e9c26551aca15",null],"is_rated":false,"options":{"level":"normal","players":2},"password":["o1EnpT4O9uQK7XfIQx5PrQ==","u++2lWSeI9OdAucqdoD+9xXx+1okS4PkCry6rMLR/FuZGSy7bGfWYwBOsr4+8cAqlS6Qab0+KBFC59AN6S0v1g=="],"seed":"7"},"match":null,"matches":0,"seats":[{"bot":null,"chosen":null,"has_moved":false,"holder":[null,null],"is_filler":false,"number":0,"person":{"account":null,"key":"guest:367c19c4fc6e9c26551aca15","name":"wes (guest)","revision":0}}]}' AS BLOB), 'board', '1', NULL, NULL);
INSERT INTO worlds VALUES (12, 1, 1, 367, NULL, CAST('{"charter":{"chosen":["players","pace","level","walls","timeout"],"creator":{"account":null,"key":"guest:591192b733eee04538d8122f","name":"sam (guest)","revision":0},"game":"snake","holder":["guest:591192b733eee04538d8122f",null],"is_rated":false,"options":{"map":null,"pace":0.0,"timeout":60.0,"walls":0,"level":"easy","players":1},"password":null,"seed":null},"match":{"began":null,"former":[],"is_over":false,"is_under_way":true,"journal_size":22,"people":[{"account":null,"key":"guest:591192b733eee04538d8122f","name":"sam (guest)","revision":0},null],"players":[{"bot":null,"id":"0915dccdb073dd93","name":"sam (guest)","present":true,"profile":null},{"bot":"easy","id":"","name":"easy bot 2","present":true,"profile":null}],"snapshot":[{"map":"11111111111111100000000000011000000000000110000000000001100000000000011000000000000110000000000001100000000000011000000000000110000000000001100000000000011000000000000111111111111111","pending":[null,"down"],"resting":false,"snakes":[[[11,1]],[[1,12]]],"steps":["",""],"options":{"map":null,"pace":0.0,"timeout":60.0,"walls":0,"level":"easy","players":1},"turn":0},{"away":[],"now":0.0,"players":[{"bot":null,"id":"0915dccdb073dd93","name":"sam (guest)","present":true,"profile":null},{"bot":"easy","id":"","name":"easy bot 2","present":true,"profile":null}],"random":{"counter":0,"seed":"2fdae436ec405ce543c2c486bdebc76c"},"result":null,"ticks":0,"timers":[{"args":[],"due":60.0,"method":"time_out","shown":true}]}],"version":"1"},"matches":1,"seats":[{"bot":null,"chosen":null,"has_moved":false,"holder":[null,null],"is_filler":false,"number":0,"person":{"account":null,"key":"guest:591192b733eee04538d8122f","name":"sam (guest)","revision":0}},{"bot":"easy","chosen":null,"has_moved":false,"holder":["guest:591192b733eee04538d8122f",null],"is_filler":true,"number":1,"person":null}]}' AS BLOB), 'snake', '1', NULL, NULL);
INSERT INTO worlds VALUES (13, 1, 1, 373, NULL, CAST('{"charter":{"chosen":["pace","walls","timeout"],"creator":{"account":null,"key":"guest:83ee7604e1d5e38c412b6b5a","name":"sue (guest)","revision":0},"game":"snake","holder":["guest:83ee7604e1d5e38c412b6b5a",null],"is_rated":false,"options":{"map":null,"pace":0.0,"timeout":60.0,"walls":0,"level":"normal","players":2},"password":null,"seed":null},"match":{"began":null,"former":[],"is_over":false,"is_under_way":true,"journal_size":0,"people":[{"account":null,"key":"guest:83ee7604e1d5e38c412b6b5a","name":"sue (guest)","revision":0},{"account":null,"key":"guest:3c580cf444e43bf92fd6c8b3","name":"sid (guest)","revision":0}],"players":[{"bot":null,"id":"0c76206ce2c1b53f","name":"sue (guest)","present":true,"profile":null},{"bot":null,"id":"87eb5f078ce97e82","name":"sid (guest)","present":true,"profile":null}],"snapshot":[{"map":"11111111111111100000000000011000000000000110000000000001100000000000011000000000000110000000000001100000000000011000000000000110000000000001100000000000011000000000000111111111111111","pending":[null,null],"resting":false,"snakes":[[[11,1]],[[1,12]]],"steps":["",""],"options":{"map":null,"pace":0.0,"timeout":60.0,"walls":0,"level":"normal","players":2},"turn":0},{"away":[],"now":0.0,"players":[{"bot":null,"id":"0c76206ce2c1b53f","name":"sue (guest)","present":true,"profile":null},{"bot":null,"id":"87eb5f078ce97e82","name":"sid (guest)","present":true,"profile":null}],"random":{"counter":0,"seed":"c6ab42fe6a452bedffce6e7f04c9c04e"},"result":null,"ticks":0,"timers":[{"args":[],"due":60.0,"method":"time_out","shown":true}]}],"version":"1"},"matches":1,"seats":[{"bot":null,"chosen":null,"has_moved":false,"holder":[null,null],"is_filler":false,"number":0,"person":{"account":null,"key":"guest:83ee7604e1d5e38c412b6b5a","name":"sue (guest)","revision":0}},{"bot":null,"chosen":null,"has_moved":false,"holder":[null,null],"is_filler":false,"number":1,"person":{"account":null,"key":"guest:3c580cf444e43bf92fd6c8b3","name":"sid (guest)","revision":0}}]}' AS BLOB), 'snake', '1', NULL, NULL);
INSERT INTO worlds VALUES (14, 1, 1, 385, NULL, CAST('{"charter":{"chosen":["players"],"creator":{"account":null,"key":"guest:34bb5b8b3aa2ad85901c76b3","name":"bea (guest)","revision":0},"game":"board","holder":["guest:34bb5b8b3aa2ad85901c76b3",null],"is_rated":false,"options":{"level":"normal","players":3},"password":null,"seed":null},"match":{"began":null,"former":[],"is_over":false,"is_under_way":true,"journal_size":0,"people":[{"account":null,"key":"guest:34bb5b8b3aa2ad85901c76b3","name":"bea (guest)","revision":0},{"account":null,"key":"guest:fe9cfeed2ec26302cf4664b1","name":"ben (guest)","revision":0},{"account":null,"key":"guest:3c80bd9025e952fb52bba522","name":"bo (guest)","revision":0}],"players":[{"bot":null,"id":"0a20142513ff8b51","name":"bea (guest)","present":true,"profile":null},{"bot":null,"id":"4fadd6b6253df88b","name":"ben (guest)","present":true,"profile":null},{"bot":null,"id":"95d094727bbaa8c4","name":"bo (guest)","present":true,"profile":null}],"snapshot":[{"current":0,"gems":[[0,5,0,0,0,0,0],[4,5,3,1,0,4,3],[1,0,2,1,0,0,0],[5,0,0,0,5,3,2],[0,5,0,0,2,1,0],[0,2,4,0,2,4,1],[0,3,5,0,0,0,0]],"hands":[[3,3,2],[1,3,1],[2,4,3]],"pawns":[[0,0],[6,6],[0,6]],"round":1,"scores":[0,0,0],"options":{"level":"normal","players":3},"turn":0},{"away":[],"now":0.0,"players":[{"bot":null,"id":"0a20142513ff8b51","name":"bea (guest)","present":true,"profile":null},{"bot":null,"id":"4fadd6b6253df88b","name":"ben (guest)","present":true,"profile":null},{"bot":null,"id":"95d094727bbaa8c4","name":"bo (guest)","present":true,"profile":null}],"random":{"counter":57,"seed":"6ff55b2a5669ca99740ee7cef030499b"},"result":null,"ticks":0,"timers":[{"args":[],"due":30.0,"method":"time_out","shown":true}]}],"version":"1"},"matches":1,"seats":[{"bot":null,"chosen":null,"has_moved":false,"holder":[null,null],"is_filler":false,"number":0,"person":{"account":null,"key":"guest:34bb5b8b3aa2ad85901c76b3","name":"bea (guest)","revision":0}},{"bot":null,"chosen":null,"has_moved":false,"holder":[null,null],"is_filler":false,"number":1,"person":{"account":null,"key":"guest:fe9cfeed2ec26302cf4664b1","name":"ben (guest)","revision":0}},{"bot":null,"chosen":null,"has_moved":false,"holder":[null,null],"is_filler":false,"number":2,"person":{"account":null,"key":"guest:3c80bd9025e952fb52bba522","name":"bo (guest)","revision":0}}]}' AS BLOB), 'board', '1', NULL, NULL);
INSERT INTO worlds VALUES (15, 1, 1, 401, NULL, CAST('{"charter":{"chosen":[],"creator":{"account":null,"key":"guest:241cb16f4a36b41905b4a3bc","name":"tia (guest)","revision":0},"game":"tictactoe","holder":["guest:241cb16f4a36b41905b4a3bc",null],"is_rated":false,"options":{"level":"normal","players":2},"password":null,"seed":null},"match":{"began":null,"former":[],"is_over":false,"is_under_way":true,"journal_size":0,"people":[{"account":null,"key":"guest:241cb16f4a36b41905b4a3bc","name":"tia (guest)","revision":0},{"account":null,"key":"guest:2431a6a7d92863fe305ad32f","name":"tom (guest)","revision":0}],"players":[{"bot":null,"id":"f5e9853205b3f281","name":"tia (guest)","present":true,"profile":null},{"bot":null,"id":"b5b286a3389c3a8a","name":"tom (guest)","present":true,"profile":null}],"snapshot":["gAWVogAAAAAAAACMFF9nYW1lc3J2XzYudGljdGFjdG9llIwJVGljVGFjVG9llJOUKYGUfZQojAdvcHRpb25zlIwRZ2FtZXNydi5nYW1lLmJhc2WUjAdPcHRpb25zlJOUKYGUfZQojAdwbGF5ZXJzlEsCjAVsZXZlbJSMBm5vcm1hbJR1YowEdHVybpRLAIwFYm9hcmSUjAkxMjM0NTY3ODmUdWJ9lF2UKWGHlC4=",{"away":[],"now":0.0,"players":[{"bot":null,"id":"f5e9853205b3f281","name":"tia (guest)","present":true,"profile":null},{"bot":null,"id":"b5b286a3389c3a8a","name":"tom (guest)","present":true,"profile":null}],"random":{"counter":0,"seed":"a576b2af29a03b82f0fc53f167e98ab1"},"result":null,"ticks":0,"timers":[{"args":[],"due":30.0,"method":"time_out","shown":true}]}],"version":"78714e8b7c229dbe"},"matches":1,"seats":[{"bot":null,"chosen":null,"has_moved":false,"holder":[null,null],"is_filler":false,"number":0,"person":{"account":null,"key":"guest:241cb16f4a36b41905b4a3bc","name":"tia (guest)","revision":0}},{"bot":null,"chosen":null,"has_moved":false,"holder":[null,null],"is_filler":false,"number":1,"person":{"account":null,"key":"guest:2431a6a7d92863fe305ad32f","name":"tom (guest)","revision":0}}]}' AS BLOB), 'tictactoe', '78714e8b7c229dbe', NULL, NULL);
INSERT INTO worlds VALUES (11, 1, 1, 407, NULL, CAST('{"charter":{"chosen":[],"creator":null,"game":"rps","holder":[null,null],"is_rated":true,"options":{"level":"normal","players":2},"password":null,"seed":null},"match":{"began":null,"former":[],"is_over":false,"is_under_way":true,"journal_size":38,"people":[{"account":2,"key":"account:2","name":"bob","revision":0},{"account":3,"key":"account:3","name":"Zoë","revision":0}],"players":[{"bot":null,"id":"1544d19931a7e2d2","name":"bob","present":true,"profile":null},{"bot":null,"id":"799b0dea34674c98","name":"Zoë","present":true,"profile":null}],"snapshot":[{"picks":["",""],"rounds":["rp"],"scores":[0,1],"options":{"level":"normal","players":2},"turn":1},{"away":[],"now":0.0,"players":[{"bot":null,"id":"1544d19931a7e2d2","name":"bob","present":true,"profile":null},{"bot":null,"id":"799b0dea34674c98","name":"Zoë","present":true,"profile":null}],"random":{"counter":0,"seed":"e62126c76eea1cae2879d98878288412"},"result":null,"ticks":0,"timers":[{"args":[],"due":15.0,"method":"time_out","shown":true}]}],"version":"1"},"matches":1,"seats":[{"bot":null,"chosen":null,"has_moved":true,"holder":[null,null],"is_filler":false,"number":0,"person":{"account":2,"key":"account:2","name":"bob","revision":0}},{"bot":null,"chosen":null,"has_moved":false,"holder":[null,null],"is_filler":false,"number":1,"person":{"account":3,"key":"account:3","name":"Zoë","revision":0}}]}' AS BLOB), 'rps', '1', NULL, NULL);
INSERT INTO worlds VALUES (16, 1, 1, 412, NULL, CAST('{"charter":{"chosen":["players"],"creator":{"account":null,"key":"guest:37450021b3de5ad7cd77f4c1","name":"pia (guest)","revision":0},"game":"puyo","holder":["guest:37450021b3de5ad7cd77f4c1",null],"is_rated":false,"options":{"level":"normal","players":2},"password":null,"seed":null},"match":{"began":null,"former":[],"is_over":false,"is_under_way":true,"journal_size":0,"people":[{"account":null,"key":"guest:37450021b3de5ad7cd77f4c1","name":"pia (guest)","revision":0},{"account":null,"key":"guest:a8492f8d8bfbbbf242ffdd7b","name":"pat (guest)","revision":0}],"players":[{"bot":null,"id":"2367621c78527ea5","name":"pia (guest)","present":true,"profile":null},{"bot":null,"id":"46438b31270df790","name":"pat (guest)","present":true,"profile":null}],"snapshot":[{"changed_at":0,"pairs":["BB","YY","RY","GG","GB","RR","YR","BR","YG","BR","RY","RY","GB","GB","YR","YB","RR","GR","GG","GR","BB","BR","GR","BY","RB","GB","RY","YG","YG","BB","RG","GY","BB","RR","GG","YG","RB","RG","BG","GY","BR","GY","RB","YY","RR","GB","RY","RG","BB","RY","RR","RR","GR","RB","BB","YR","RG","YG","GB","YB","YR","RB","YY","GG","YY","YR","BY","YB","YB","BR","YG","GG","RY","YR","BG","YG","YG","BG","BR","YG","GR","YY","GY","RB","BB","YR","YG","YY","RG","BG","RG","RG","YG","BR","GB","GY","GY","YG","RB","GG","BG","RB","BY","YR","BB","YG","BB","BB","BR","BR","RB","RY","GY","RB","GR","RR","YG","YG","RY","BB","GG","YY","YB","YY","BR","BY","GG","BG"],"rate":70,"sides":[{"all_clear":false,"chain":0,"dealt":1,"due":8,"field":{"bits":0},"held":0,"leftover_points":0,"longest_chain":0,"pair":{"colours":"BB","column":3,"direction":"up","falls_at":8,"fast":false,"jammed_at":null,"locks_at":null,"lowest_rest":14,"row":12},"phase":"fall","popping":[],"queued":0,"score":0,"turn":1},{"all_clear":false,"chain":0,"dealt":1,"due":8,"field":{"bits":0},"held":0,"leftover_points":0,"longest_chain":0,"pair":{"colours":"BB","column":3,"direction":"up","falls_at":8,"fast":false,"jammed_at":null,"locks_at":null,"lowest_rest":14,"row":12},"phase":"fall","popping":[],"queued":0,"score":0,"turn":1}],"stage":null,"ticks":0,"options":{"level":"normal","players":2},"turn":0},{"away":[],"now":0.0,"players":[{"bot":null,"id":"2367621c78527ea5","name":"pia (guest)","present":true,"profile":null},{"bot":null,"id":"46438b31270df790","name":"pat (guest)","present":true,"profile":null}],"random":{"counter":256,"seed":"d0aa029b1448319150077b00edadb78a"},"result":null,"ticks":0,"timers":[{"args":[],"due":96.0,"method":"lower_rate","shown":false}]}],"version":"1"},"matches":1,"seats":[{"bot":null,"chosen":null,"has_moved":false,"holder":[null,null],"is_filler":false,"number":0,"person":{"account":null,"key":"guest:37450021b3de5ad7cd77f4c1","name":"pia (guest)","revision":0}},{"bot":null,"chosen":null,"has_moved":false,"holder":[null,null],"is_filler":false,"number":1,"person":{"account":null,"key":"guest:a8492f8d8bfbbbf242ffdd7b","name":"pat (guest)","revision":0}}]}' AS BLOB), 'puyo', '1', NULL, NULL);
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
INSERT INTO participants VALUES (1, 0, 'account:2', 1799027249.6634414, 1500, 1456);
INSERT INTO participants VALUES (1, 1, 'account:3', 1799027249.6634414, 1500, 1583);
INSERT INTO participants VALUES (2, 0, 'account:4', 1799027249.8279757, 1500, 1449);
INSERT INTO participants VALUES (2, 1, 'account:2', 1799027249.8279757, 1456, 1539);
INSERT INTO participants VALUES (3, 0, 'account:3', 1799027250.0134223, 1500, 1456);
INSERT INTO participants VALUES (3, 1, 'account:1', 1799027250.0134223, 1500, 1583);
INSERT INTO participants VALUES (4, 0, 'account:1', NULL, NULL, NULL);
INSERT INTO participants VALUES (4, 1, 'guest:772d833a91cace94a41bef51', NULL, NULL, NULL);
INSERT INTO participants VALUES (5, 0, 'guest:772d833a91cace94a41bef51', NULL, NULL, NULL);
INSERT INTO participants VALUES (6, 0, 'account:2', NULL, NULL, NULL);
INSERT INTO participants VALUES (6, 1, 'guest:772d833a91cace94a41bef51', NULL, NULL, NULL);
INSERT INTO participants VALUES (7, 0, 'account:1', NULL, NULL, NULL);
INSERT INTO participants VALUES (7, 1, 'account:2', NULL, NULL, NULL);
INSERT INTO participants VALUES (8, 0, 'guest:f84f1496f750f426cdc52259', NULL, NULL, NULL);
INSERT INTO participants VALUES (8, 1, 'guest:a3cb0694d80ebd73412cfa7b', NULL, NULL, NULL);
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
CREATE TABLE versions (
	game TEXT NOT NULL,
	name TEXT NOT NULL,
	alias TEXT NOT NULL,
	stored DOUBLE NOT NULL,
	contents BLOB NOT NULL,
	PRIMARY KEY (game, name)
);
INSERT INTO versions VALUES ('coins', '8644337b062332ab', 'feb7fcb4f59f6250', 1799027246.839819, X'89a561626f75748da46e616d65a5636f696e73a57469746c65a9436f696e2072616365a773756d6d617279d9455261636520666f7220636f696e732e204a6f696e20617420616e792074696d653b20746865206d6f737420636f696e732061667465722061206d696e7574652077696e732ea468656c70d99b5261636520666f7220636f696e732e204a6f696e20617420616e792074696d653b20746865206d6f737420636f696e732061667465722061206d696e7574652077696e732e0a0a53656e642075702c2072696768742c20646f776e206f72206c6566742c20616e6420796f752072756e20746861742077617920756e74696c20796f75207475726e206f72206d65657420736f6d657468696e672ea9706167655f68656c70d9a75374656572207769746820746865206172726f77206b657973206f7220746865207061642e20596f75206b6565702072756e6e696e6720756e74696c20796f75207475726e206f72206d65657420736f6d657468696e672e0a57686f657665722068617320746865206d6f737420636f696e732061667465722061206d696e7574652077696e732c20616e6420616e796f6e65206d6179206a6f696e206d65616e7768696c652ea57365617473980102030405060708a76f7074696f6e7382a7706c617965727301a56c6576656ca66e6f726d616ca8636f6e74726f6c739483a5696e707574a27570a36b6579a74172726f775570a56c6162656ca2557083a5696e707574a57269676874a36b6579aa4172726f775269676874a56c6162656ca5526967687483a5696e707574a4646f776ea36b6579a94172726f77446f776ea56c6162656ca4446f776e83a5696e707574a46c656674a36b6579a94172726f774c656674a56c6162656ca44c656674a97469636b5f7261746514a764726f705f696ec3ae636f72726573706f6e64656e6365c2a3626f74c3a673637265656ec2a5616c696173b066656237666362346635396636323530aa636c6173735f6e616d65a5436f696e73a3637764c0a764726177696e6781a8636f696e732e6a73c50c2f2f2f20447261777320636f696e732e707920696e207468652062726f777365722e20546865207365727665722066696e647320746869732066696c6520627920697473206e616d652e0a0a636f6e73742043454c4c203d2033303b0a636f6e73742053434f5245535f484549474854203d2036383b0a636f6e7374204e414d455f4c455454455253203d2031323b0a636f6e7374205449434b535f415f53544550203d20333b0a636f6e7374205354455053203d207b2075703a205b302c202d315d2c2072696768743a205b312c20305d2c20646f776e3a205b302c20315d2c206c6566743a205b2d312c20305d207d3b0a0a2f2a2a2057686572652061207365617427732072756e6e6572206973206166746572207468657365207469636b732c206279207468652072756c6573206f6620636f696e732e70792e202a2f0a6578706f72742066756e6374696f6e2072756e287b2072756e6e6572732c2073697a65207d2c2073746570732c207365617429207b0a2020636f6e73742072756e6e6572203d2072756e6e6572732e66696e6428286f6e6529203d3e206f6e652e73656174203d3d3d2073656174293b0a2020696620282172756e6e6572292072657475726e206e756c6c3b0a20206c6574207b2063656c6c2c2068656164696e67207d203d2072756e6e65723b0a202066756e6374696f6e2061686561642829207b0a20202020636f6e7374206e657874203d2063656c6c2e6d6170282861742c206178697329203d3e206174202b202853544550535b68656164696e675d3f2e5b617869735d203f3f203029293b0a20202020636f6e7374206973496e73696465203d206e6578742e6576657279282861742c206178697329203d3e206174203e3d2030202626206174203c2073697a655b617869735d293b0a20202020636f6e737420697354616b656e203d2072756e6e6572732e736f6d6528286f6e6529203d3e206f6e6520213d3d2072756e6e65722026262060247b6f6e652e63656c6c7d60203d3d3d2060247b6e6578747d60293b0a2020202072657475726e206973496e736964652026262021697354616b656e203f206e657874203a2063656c6c3b0a20207d0a2020666f722028636f6e7374207b207469636b2c20696e70757473207d206f6620737465707329207b0a2020202068656164696e67203d20696e707574732e6174282d3129203f3f2068656164696e673b0a20202020696620287469636b2025205449434b535f415f53544550203d3d3d2030292063656c6c203d20616865616428293b0a20207d0a20202f2f204265747765656e2074776f2073746570732c20697420697320647261776e206f6e206974732077617920746f20746865206e6578742063656c6c2e0a2020636f6e7374207368617265203d20282873746570732e6174282d31293f2e7469636b203f3f2030292025205449434b535f415f5354455029202f205449434b535f415f535445503b0a202072657475726e20616865616428292e6d61702828746f2c206178697329203d3e2063656c6c5b617869735d202b2028746f202d2063656c6c5b617869735d29202a207368617265293b0a7d0a0a66756e6374696f6e20646973632870656e2c205b782c20795d2c207261646975732c20636f6c6f757229207b0a202070656e2e66696c6c5374796c65203d20636f6c6f75723b0a202070656e2e626567696e5061746828293b0a202070656e2e617263282878202b20302e3529202a2043454c4c2c202879202b20302e3529202a2043454c4c2c20726164697573202a2043454c4c2c20302c2032202a204d6174682e5049293b0a202070656e2e66696c6c28293b0a7d0a0a6578706f727420636f6e73742073636f726573203d20287669657729203d3e0a20204f626a6563742e66726f6d456e747269657328766965772e72756e6e6572732e6d617028286f6e6529203d3e205b6f6e652e736561742c206f6e652e73636f72655d29293b0a0a6578706f72742064656661756c742066756e6374696f6e2028737461676529207b0a20206c657420766965773b0a2020636f6e7374206f776e203d2073746167652e7072656469637428286e6578742c20737465707329203d3e2072756e286e6578742c2073746570732c2073746167652e7365617429293b0a2020636f6e73742063656c6c73203d2073746167652e736d6f6f746828287b2072756e6e657273207d29203d3e0a202020204f626a6563742e66726f6d456e74726965732872756e6e6572732e6d617028287b20736561742c2063656c6c207d29203d3e205b736561742c2063656c6c5d29292c0a2020293b0a2020636f6e737420636f696e203d204f626a6563742e61737369676e286e657720496d61676528292c207b207372633a2073746167652e61737365742822636f696e2e7376672229207d293b0a0a202066756e6374696f6e207061696e742870656e29207b0a20202020636f6e7374205b77696474682c206865696768745d203d20766965772e73697a652e6d6170282863656c6c7329203d3e2063656c6c73202a2043454c4c293b0a2020202070656e2e66696c6c5374796c65203d202223316232333333223b0a2020202070656e2e66696c6c5265637428302c20302c2077696474682c20686569676874293b0a20202020666f722028636f6e7374205b782c20795d206f6620766965772e636f696e7329207b0a2020202020202f2f2041207069637475726520686173206e6f2073697a6520756e74696c20697420686173206c6f616465642e0a20202020202069662028636f696e2e6e61747572616c5769647468292070656e2e64726177496d61676528636f696e2c2078202a2043454c4c202b20352c2079202a2043454c4c202b20352c2043454c4c202d2031302c2043454c4c202d203130293b0a202020202020656c736520646973632870656e2c205b782c20795d2c20302e32352c2022676f6c6422293b0a202020207d0a2020202070656e2e666f6e74203d2022323470782073616e732d7365726966223b0a20202020766965772e72756e6e6572732e666f7245616368282872756e6e65722c20696e64657829203d3e207b0a202020202020636f6e737420706c616365203d202872756e6e65722e73656174203d3d3d2073746167652e73656174203f206f776e2829203a2063656c6c7328295b72756e6e65722e736561745d29203f3f2072756e6e65722e63656c6c3b0a2020202020206966202872756e6e65722e73656174203d3d3d2073746167652e736561742920646973632870656e2c20706c6163652c20302e352c2022776869746522293b0a202020202020646973632870656e2c20706c6163652c20302e342c2073746167652e636f6c6f75722872756e6e65722e7365617429293b0a202020202020636f6e73742078203d202828696e6465782025203429202b20302e3529202a20287769647468202f2034293b0a202020202020636f6e73742079203d20686569676874202b203230202b204d6174682e666c6f6f7228696e646578202f203429202a2033303b0a202020202020636f6e7374206e616d65203d205b2e2e2e72756e6e65722e6e616d655d2e736c69636528302c204e414d455f4c455454455253292e6a6f696e282222293b0a20202020202070656e2e66696c6c546578742860247b6e616d657d3a20247b72756e6e65722e73636f72657d602c20782c20792c207769647468202f2034202d2038293b0a202020207d293b0a20207d0a0a202072657475726e207b0a2020202068696e743a2022596f752068617665207468652077686974652072696e672e205374656572207769746820746865206172726f77206b6579732e222c0a2020202073686f77286e65787429207b0a202020202020636f6e73742069734669727374203d2021766965773b0a20202020202076696577203d206e6578743b0a2020202020206966202869734669727374292073746167652e63616e766173286e6578742e73697a655b305d202a2043454c4c2c206e6578742e73697a655b315d202a2043454c4c202b2053434f5245535f4845494748542c207061696e74293b0a202020207d2c0a2020202068656172287b206576656e742c2073656174207d29207b0a202020202020696620286576656e74203d3d3d2022636f696e222026262073656174203d3d3d2073746167652e73656174292073746167652e746f6e65287b2070697463683a203838302c20746f3a2031333230207d293b0a202020207d2c0a20207d3b0a7d0aa566696c657387a46461746180a5656e747279a8636f696e732e7079a66d6f64756c65a5636f696e73ac6e656564735f666f6c646572c2a96f776e5f6e616d657390a673656172636891a12ea7736f757263657381a8636f696e732e7079c5138622222241207265616c2d74696d652067616d6520746861742070656f706c652064726f7020696e20746f20616e64206f7574206f662e20636f696e732e6a7320647261777320697420696e207468652062726f777365722e2222220a0a66726f6d20747970696e6720696d706f727420416e790a0a696d706f72742061747472730a0a66726f6d2067616d657372762e67616d6520696d706f727420436f6e74726f6c2c2047616d652c204c6576656c2c2052616e646f6d2c20526566757365640a0a57494454482c20484549474854203d2032342c2031340a434f494e53203d20350a524f554e445f5345434f4e4453203d2036300a5449434b535f415f53544550203d20330a5354455053203d207b227570223a2028302c202d31292c20227269676874223a2028312c2030292c2022646f776e223a2028302c2031292c20226c656674223a20282d312c2030297d0a4d41524b53203d20224142434445464748220a233a20486f77206f6674656e2c20696e2074656e206c6f6f6b732c206120626f742072756e73206f66662061742072616e646f6d2e0a424c554e44455253203d207b2265617379223a20352c20226e6f726d616c223a20322c202268617264223a20307d0a0a0a4061747472732e646566696e650a636c6173732052756e6e65723a0a2020202063656c6c3a207475706c655b696e742c20696e745d0a2020202068656164696e673a20737472207c204e6f6e65203d204e6f6e650a2020202073636f72653a20696e74203d20300a0a0a4061747472732e646566696e650a636c61737320436f696e732847616d65293a0a202020202222225261636520666f7220636f696e732e204a6f696e20617420616e792074696d653b20746865206d6f737420636f696e732061667465722061206d696e7574652077696e732e0a0a2020202053656e642075702c2072696768742c20646f776e206f72206c6566742c20616e6420796f752072756e20746861742077617920756e74696c20796f75207475726e206f72206d65657420736f6d657468696e672e0a202020202222220a0a20202020646973706c61795f6e616d65203d2022436f696e2072616365220a20202020706167655f68656c70203d202222220a202020205374656572207769746820746865206172726f77206b657973206f7220746865207061642e20596f75206b6565702072756e6e696e6720756e74696c20796f75207475726e206f72206d65657420736f6d657468696e672e0a2020202057686f657665722068617320746865206d6f737420636f696e732061667465722061206d696e7574652077696e732c20616e6420616e796f6e65206d6179206a6f696e206d65616e7768696c652e0a202020202222220a202020207365617473203d2072616e676528312c206c656e284d41524b5329202b2031290a2020202064726f705f696e203d20547275650a202020207469636b5f72617465203d2032300a202020202320426f7473206c6f6f6b20616674657220657665727920737465702e0a2020202073686f775f6576657279203d205449434b535f415f53544550202f207469636b5f726174650a20202020636f6e74726f6c73203d207475706c6528436f6e74726f6c2866224172726f777b7761792e7469746c6528297d222c207761792e7469746c6528292c207761792920666f722077617920696e205354455053290a0a2020202072756e6e6572733a20646963745b696e742c2052756e6e65725d203d2061747472732e466163746f72792864696374290a20202020636f696e733a206c6973745b7475706c655b696e742c20696e745d5d203d2061747472732e466163746f7279286c697374290a202020207469636b733a20696e74203d20300a0a202020206465662073746172742873656c6629202d3e204e6f6e653a0a2020202020202020666f72205f20696e2072616e676528434f494e53293a0a20202020202020202020202073656c662e636f696e732e617070656e642873656c662e5f667265655f63656c6c2829290a202020202020202073656c662e616674657228524f554e445f5345434f4e44532c2073656c662e656e645f726f756e642c2073686f776e3d54727565290a0a20202020646566206a6f696e65642873656c662c20736561743a20696e7429202d3e204e6f6e653a0a202020202020202073656c662e72756e6e6572735b736561745d203d2052756e6e65722873656c662e5f667265655f63656c6c2829290a0a20202020646566206c6566742873656c662c20736561743a20696e7429202d3e204e6f6e653a0a202020202020202064656c2073656c662e72756e6e6572735b736561745d0a0a2020202064656620706c61792873656c662c20736561743a20696e742c20746578743a2073747229202d3e204e6f6e653a0a2020202020202020696620746578742e6c6f7765722829206e6f7420696e2053544550533a0a20202020202020202020202072616973652052656675736564282253656e642075702c2072696768742c20646f776e206f72206c65667422290a202020202020202073656c662e72756e6e6572735b736561745d2e68656164696e67203d20746578742e6c6f77657228290a0a20202020646566207469636b2873656c6629202d3e204e6f6e653a0a202020202020202073656c662e7469636b73202b3d20310a202020202020202069662073656c662e7469636b732025205449434b535f415f53544550203d3d20303a0a2020202020202020202020202320496e2072616e646f6d206f726465722c20736f2074686174206e6f20736561742077696e73206576657279207261636520666f7220612063656c6c2e0a202020202020202020202020666f72207365617420696e2073656c662e72616e646f6d2e73687566666c65642873656c662e72756e6e657273293a0a2020202020202020202020202020202073656c662e5f7374657028736561742c2073656c662e72756e6e6572735b736561745d290a0a20202020646566205f737465702873656c662c20736561743a20696e742c2072756e6e65723a2052756e6e657229202d3e204e6f6e653a0a20202020202020206966206e6f742072756e6e65722e68656164696e673a0a20202020202020202020202072657475726e0a202020202020202028782c2079292c20286163726f73732c20646f776e29203d2072756e6e65722e63656c6c2c2053544550535b72756e6e65722e68656164696e675d0a202020202020202063656c6c203d206d696e286d61782878202b206163726f73732c2030292c205749445448202d2031292c206d696e286d61782879202b20646f776e2c2030292c20484549474854202d2031290a2020202020202020696620616c6c286f746865722e63656c6c20213d2063656c6c20666f72206f7468657220696e2073656c662e72756e6e6572732e76616c7565732829293a0a20202020202020202020202072756e6e65722e63656c6c203d2063656c6c0a202020202020202069662072756e6e65722e63656c6c20696e2073656c662e636f696e733a0a20202020202020202020202073656c662e636f696e735b73656c662e636f696e732e696e6465782872756e6e65722e63656c6c295d203d2073656c662e5f667265655f63656c6c28290a20202020202020202020202072756e6e65722e73636f7265202b3d20310a20202020202020202020202073656c662e656d69742822636f696e222c20736561743d73656174290a20202020202020202020202073656c662e706f73745f73636f726528736561742c2072756e6e65722e73636f7265290a0a20202020646566205f667265655f63656c6c2873656c6629202d3e207475706c655b696e742c20696e745d3a0a202020202020202074616b656e203d205b2a73656c662e636f696e732c202a2872756e6e65722e63656c6c20666f722072756e6e657220696e2073656c662e72756e6e6572732e76616c7565732829295d0a202020202020202063656c6c73203d205b28782c20792920666f72207820696e2072616e67652857494454482920666f72207920696e2072616e676528484549474854295d0a202020202020202072657475726e2073656c662e72616e646f6d2e63686f696365285b63656c6c20666f722063656c6c20696e2063656c6c732069662063656c6c206e6f7420696e2074616b656e5d290a0a2020202064656620656e645f726f756e642873656c6629202d3e204e6f6e653a0a202020202020202062657374203d206d6178282872756e6e65722e73636f726520666f722072756e6e657220696e2073656c662e72756e6e6572732e76616c7565732829292c2064656661756c743d30290a202020202020202077696e6e657273203d205b7365617420666f7220736561742c2072756e6e657220696e2073656c662e72756e6e6572732e6974656d7328292069662072756e6e65722e73636f7265203d3d2062657374203e20305d0a202020202020202073656c662e66696e6973682877696e6e6572732c2066227b626573747d20636f696e7322290a0a2020202064656620766965772873656c662c20736561743a20696e74207c204e6f6e6529202d3e20416e793a0a202020202020202072756e6e657273203d205b0a2020202020202020202020207b2273656174223a206f6e652c20226e616d65223a2073656c662e706c61796572735b6f6e655d2e6e616d652c202a2a61747472732e6173646963742872756e6e6572297d0a202020202020202020202020666f72206f6e652c2072756e6e657220696e20736f727465642873656c662e72756e6e6572732e6974656d732829290a20202020202020205d0a202020202020202073697a65203d205b57494454482c204845494748545d0a202020202020202072657475726e207b2273656174223a20736561742c202273697a65223a2073697a652c202272756e6e657273223a2072756e6e6572732c2022636f696e73223a2073656c662e636f696e737d0a0a20202020646566206672616d652873656c6629202d3e20416e793a0a20202020202020202222224e6f7468696e672069732068696464656e2c20736f206f6e65206672616d65207365727665732065766572796f6e652c20616e64206f6e6c79207768656e20736f6d657468696e6720686173206d6f7665642e2222220a202020202020202072657475726e204e6f6e652069662073656c662e7469636b732025205449434b535f415f5354455020656c73652073656c662e76696577284e6f6e65290a0a2020202040636c6173736d6574686f640a20202020646566206472617728636c732c20766965773a20416e7929202d3e207374723a0a20202020202020206d61726b73203d207b7475706c6528636f696e293a20226f2220666f7220636f696e20696e20766965775b22636f696e73225d7d0a20202020202020206d61726b73207c3d207b7475706c652872756e6e65725b2263656c6c225d293a204d41524b535b72756e6e65725b2273656174225d5d20666f722072756e6e657220696e20766965775b2272756e6e657273225d7d0a2020202020202020726f7773203d205b2220222e6a6f696e286d61726b732e6765742828782c2079292c20222e222920666f72207820696e2072616e6765285749445448292920666f72207920696e2072616e676528484549474854295d0a202020202020202073636f726573203d205b0a20202020202020202020202066227b4d41524b535b725b2773656174275d5d7d207b27796f752720696620725b2773656174275d203d3d20766965775b2773656174275d20656c736520725b276e616d65275d7d3a207b725b2773636f7265275d7d220a202020202020202020202020666f72207220696e20766965775b2272756e6e657273225d0a20202020202020205d0a202020202020202072657475726e20225c6e222e6a6f696e285b2a726f77732c20222c20222e6a6f696e2873636f726573295d290a0a2020202040636c6173736d6574686f640a2020202064656620626f7428636c732c20766965773a20416e792c206c6576656c3a204c6576656c2c2072616e646f6d3a2052616e646f6d29202d3e207374723a0a202020202020202069662072616e646f6d2e62656c6f7728313029203c20424c554e444552535b6c6576656c5d3a0a20202020202020202020202072657475726e2072616e646f6d2e63686f696365286c69737428535445505329290a20202020202020205b28782c2079295d203d205b72756e6e65725b2263656c6c225d20666f722072756e6e657220696e20766965775b2272756e6e657273225d2069662072756e6e65725b2273656174225d203d3d20766965775b2273656174225d5d0a0a20202020202020206465662064697374616e63655f6166746572287761793a2073747229202d3e20696e743a0a2020202020202020202020206163726f73732c20646f776e203d2053544550535b7761795d0a20202020202020202020202072657475726e20696e74286d696e28616273286378202d2078202d206163726f737329202b20616273286379202d2079202d20646f776e2920666f722063782c20637920696e20766965775b22636f696e73225d29290a0a202020202020202072657475726e206d696e2872616e646f6d2e73687566666c6564285354455053292c206b65793d64697374616e63655f6166746572290a0a2020202040636c6173736d6574686f640a2020202064656620626f745f64656c617928636c732c20766965773a20416e792c206c6576656c3a204c6576656c29202d3e20666c6f61743a0a202020202020202072657475726e20300aa6666f6c646572aa2f7372762f67616d6573a969735f70696e6e6564c2a76f75747369646590');
INSERT INTO versions VALUES ('tictactoe', '78714e8b7c229dbe', '7d01838721c77cb0', 1799027246.840658, X'89a561626f75748da46e616d65a9746963746163746f65a57469746c65ab5469632d7461632d746f65a773756d6d617279d933546872656520696e206120726f772e205468652063656c6c7320617265203120746f20392c20616e64205820626567696e732ea468656c70d933546872656520696e206120726f772e205468652063656c6c7320617265203120746f20392c20616e64205820626567696e732ea9706167655f68656c70d94454616b65207475726e7320746f2063686f6f7365206120667265652063656c6c2e20546872656520696e206120726f772077696e732c20616e64205820626567696e732ea573656174739102a76f7074696f6e7382a7706c617965727302a56c6576656ca66e6f726d616ca8636f6e74726f6c739983a5696e707574a131a36b6579a131a56c6162656ca13183a5696e707574a132a36b6579a132a56c6162656ca13283a5696e707574a133a36b6579a133a56c6162656ca13383a5696e707574a134a36b6579a134a56c6162656ca13483a5696e707574a135a36b6579a135a56c6162656ca13583a5696e707574a136a36b6579a136a56c6162656ca13683a5696e707574a137a36b6579a137a56c6162656ca13783a5696e707574a138a36b6579a138a56c6162656ca13883a5696e707574a139a36b6579a139a56c6162656ca139a97469636b5f7261746500a764726f705f696ec2ae636f72726573706f6e64656e6365c2a3626f74c3a673637265656ec3a5616c696173b037643031383338373231633737636230aa636c6173735f6e616d65a9546963546163546f65a3637764c0a764726177696e6780a566696c657387a46461746180a5656e747279ac746963746163746f652e7079a66d6f64756c65a9746963746163746f65ac6e656564735f666f6c646572c2a96f776e5f6e616d657390a673656172636891a12ea7736f757263657381ac746963746163746f652e7079c5079f66726f6d20747970696e6720696d706f727420416e790a0a696d706f72742061747472730a0a66726f6d2067616d657372762e67616d6520696d706f727420436f6c6f75722c20436f6e74726f6c2c20456c656d656e742c2047616d652c20477269642c20526566757365642c20546578742c2054696c650a0a43454c4c53203d2022313233343536373839220a4c494e4553203d205b28302c20312c2032292c2028332c20342c2035292c2028362c20372c2038292c2028302c20332c2036292c2028312c20342c2037292c2028322c20352c2038292c2028302c20342c2038292c2028322c20342c2036295d0a434f4c4f5552533a20646963745b7374722c20436f6c6f75725d203d207b2258223a2022677265656e222c20224f223a2022726564227d0a0a0a4061747472732e646566696e650a636c61737320546963546163546f652847616d65293a0a20202020222222546872656520696e206120726f772e205468652063656c6c7320617265203120746f20392c20616e64205820626567696e732e2222220a0a20202020646973706c61795f6e616d65203d20225469632d7461632d746f65220a20202020706167655f68656c70203d202254616b65207475726e7320746f2063686f6f7365206120667265652063656c6c2e20546872656520696e206120726f772077696e732c20616e64205820626567696e732e220a20202020636f6e74726f6c73203d207475706c6528436f6e74726f6c286b65793d63656c6c2c206c6162656c3d63656c6c2c20696e7075743d63656c6c2920666f722063656c6c20696e2043454c4c53290a20202020726f746174655f7365617473203d20547275650a20202020626f6172643a20737472203d2043454c4c530a0a202020206465662073746172742873656c6629202d3e204e6f6e653a0a202020202020202073656c662e61667465722833302c2073656c662e74696d655f6f75742c2073686f776e3d54727565290a0a2020202064656620706c61792873656c662c20736561743a20696e742c20746578743a2073747229202d3e204e6f6e653a0a20202020202020206966207365617420213d2073656c662e7475726e202520323a0a2020202020202020202020207261697365205265667573656428224974206973206e6f7420796f7572207475726e22290a202020202020202069662074657874206e6f7420696e207365742873656c662e626f61726429202d207b2258222c20224f227d3a0a2020202020202020202020207261697365205265667573656428225069636b206120667265652063656c6c2066726f6d203120746f203922290a202020202020202073656c662e626f617264203d2073656c662e626f6172642e7265706c61636528746578742c2022584f225b736561745d290a202020202020202073656c662e7475726e202b3d20310a202020202020202073656c662e61667465722833302c2073656c662e74696d655f6f75742c2073686f776e3d54727565290a2020202020202020696620616e792873656c662e626f6172645b615d203d3d2073656c662e626f6172645b625d203d3d2073656c662e626f6172645b635d20666f7220612c20622c206320696e204c494e4553293a0a20202020202020202020202073656c662e66696e697368285b736561745d2c2022746872656520696e206120726f7722290a2020202020202020656c69662073656c662e7475726e203d3d20393a0a20202020202020202020202073656c662e66696e697368285b5d2c202274686520626f6172642069732066756c6c22290a0a202020206465662074696d655f6f75742873656c6629202d3e204e6f6e653a0a202020202020202073656c662e66696e697368285b31202d2073656c662e7475726e202520325d2c202274696d652072616e206f757422290a0a2020202064656620766965772873656c662c20736561743a20696e74207c204e6f6e6529202d3e20416e793a0a202020202020202072657475726e207b22626f617264223a2073656c662e626f6172642c2022796f757273223a2073656174203d3d2073656c662e7475726e2025203220616e64206e6f742073656c662e726573756c747d0a0a2020202040636c6173736d6574686f640a2020202064656620647261775f73637265656e28636c732c20766965773a20416e7929202d3e206c6973745b456c656d656e745d3a0a202020202020202074696c6573203d205b54696c65286e616d653d63656c6c2c20696e7075743d63656c6c20696620766965775b22796f757273225d20656c73652022222920666f722063656c6c20696e2043454c4c535d0a2020202020202020666f722061742c206d61726b20696e20656e756d657261746528766965775b22626f617264225d293a0a2020202020202020202020206966206d61726b20696e20434f4c4f5552533a0a2020202020202020202020202020202074696c65735b61745d203d2054696c65286d61726b2c206e616d653d43454c4c535b61745d2c20636f6c6f75723d434f4c4f5552535b6d61726b5d290a202020202020202072657475726e205b477269642874696c65732c2033292c20546578742822596f7572206d6f76652220696620766965775b22796f757273225d20656c73652022222c2073697a653d226c6172676522295d0aa6666f6c646572aa2f7372762f67616d6573a969735f70696e6e6564c2a76f75747369646590');
CREATE TABLE seats (
	world BIGINT NOT NULL,
	person TEXT NOT NULL,
	is_rated BOOLEAN NOT NULL, is_to_move BOOLEAN, name TEXT,
	PRIMARY KEY (world, person)
);
INSERT INTO seats VALUES (8, 'guest:926b0ac561d09d61742259c5', 0, NULL, NULL);
INSERT INTO seats VALUES (8, 'guest:8f76cb65256e79e55e02c336', 0, NULL, NULL);
INSERT INTO seats VALUES (9, 'guest:f84f1496f750f426cdc52259', 0, NULL, NULL);
INSERT INTO seats VALUES (9, 'guest:a3cb0694d80ebd73412cfa7b', 0, NULL, NULL);
INSERT INTO seats VALUES (10, 'guest:367c19c4fc6e9c26551aca15', 0, NULL, NULL);
INSERT INTO seats VALUES (11, 'account:2', 1, NULL, NULL);
INSERT INTO seats VALUES (11, 'account:3', 1, NULL, NULL);
INSERT INTO seats VALUES (12, 'guest:591192b733eee04538d8122f', 0, NULL, NULL);
INSERT INTO seats VALUES (13, 'guest:83ee7604e1d5e38c412b6b5a', 0, NULL, NULL);
INSERT INTO seats VALUES (13, 'guest:3c580cf444e43bf92fd6c8b3', 0, NULL, NULL);
INSERT INTO seats VALUES (14, 'guest:34bb5b8b3aa2ad85901c76b3', 0, NULL, NULL);
INSERT INTO seats VALUES (14, 'guest:fe9cfeed2ec26302cf4664b1', 0, NULL, NULL);
INSERT INTO seats VALUES (14, 'guest:3c80bd9025e952fb52bba522', 0, NULL, NULL);
INSERT INTO seats VALUES (15, 'guest:241cb16f4a36b41905b4a3bc', 0, NULL, NULL);
INSERT INTO seats VALUES (15, 'guest:2431a6a7d92863fe305ad32f', 0, NULL, NULL);
INSERT INTO seats VALUES (16, 'guest:37450021b3de5ad7cd77f4c1', 0, NULL, NULL);
INSERT INTO seats VALUES (16, 'guest:a8492f8d8bfbbbf242ffdd7b', 0, NULL, NULL);
CREATE INDEX ix_seats_person ON seats (person);
CREATE TABLE missed_results (
	person TEXT NOT NULL,
	record INTEGER NOT NULL,
	PRIMARY KEY (person, record),
	FOREIGN KEY(record) REFERENCES records (id)
);
CREATE UNIQUE INDEX ix_accounts_person ON accounts (person);
CREATE UNIQUE INDEX ix_accounts_subject ON accounts (subject);
CREATE INDEX worlds_due ON worlds (node, due);
CREATE INDEX worlds_listed ON worlds (id) WHERE listing IS NOT NULL;
CREATE INDEX records_by_game ON records (game, id);
CREATE INDEX ix_missed_results_record ON missed_results (record);
CREATE TABLE profiles (
	person TEXT NOT NULL,
	game TEXT NOT NULL,
	data BLOB,
	world BIGINT,
	PRIMARY KEY (person, game)
);
CREATE INDEX ix_profiles_world ON profiles (world);
CREATE TABLE scores (
	person TEXT NOT NULL,
	game TEXT NOT NULL,
	is_weekly BOOLEAN NOT NULL,
	week INTEGER NOT NULL,
	score DOUBLE NOT NULL,
	posted DOUBLE NOT NULL,
	name TEXT NOT NULL,
	PRIMARY KEY (person, game, is_weekly)
);
CREATE INDEX scores_ranking ON scores (game, week, score DESC, posted);
CREATE TABLE webhooks (
	id TEXT NOT NULL,
	type TEXT NOT NULL,
	data BLOB NOT NULL,
	queued DOUBLE NOT NULL,
	attempts INTEGER NOT NULL,
	due DOUBLE NOT NULL,
	PRIMARY KEY (id)
);
CREATE INDEX ix_webhooks_due ON webhooks (due);
CREATE INDEX ix_webhooks_queued ON webhooks (queued);
CREATE INDEX ix_accounts_look_key ON accounts (look_key);
CREATE TABLE sanctions (
	subject TEXT NOT NULL,
	kind TEXT NOT NULL,
	name TEXT NOT NULL,
	imposed DOUBLE NOT NULL,
	until DOUBLE,
	reason TEXT NOT NULL,
	PRIMARY KEY (subject, kind)
);
INSERT INTO sanctions VALUES ('account:4', 'ban', 'eve', 1799027257.4420505, NULL, '');
CREATE TABLE orders (
	name TEXT NOT NULL,
	value TEXT NOT NULL,
	PRIMARY KEY (name)
);
CREATE TABLE audit (
	id INTEGER NOT NULL,
	done DOUBLE NOT NULL,
	admin BIGINT,
	command TEXT NOT NULL,
	subject TEXT,
	name TEXT,
	detail TEXT NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO audit VALUES (1, 1799027249.2966115, NULL, 'admin', 'account:1', 'ada', '');
INSERT INTO audit VALUES (2, 1799027257.4433239, 1, 'ban', 'account:4', 'eve', 'forever');
CREATE INDEX ix_audit_subject ON audit (subject);

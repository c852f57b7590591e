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
INSERT INTO accounts VALUES (1, 'ada', 'ada', '$argon2id$v=19$m=19456,t=2,p=1$fFh3eO/V/dI9UuiYSi9AdA$ghFHlzz+OTq5gAUD04WN6r03yBAx1k7UK009frb9ikA', 1, 0, 0, 1798917479.0786407);
INSERT INTO accounts VALUES (2, 'bob', 'bob', '$argon2id$v=19$m=19456,t=2,p=1$95kHkYf0XTxTWQsQHRIadg$F5s2/J9cAtBK1rdWvSyCS/9QsojC8/SqCfLhUoixp4Q', 0, 0, 0, 1798917479.1238563);
INSERT INTO accounts VALUES (3, 'Zoë', 'zoë', '$argon2id$v=19$m=19456,t=2,p=1$yA8cec3CLPBlSUeZC6j+uA$UI5pAE8mGJu2RXuBphgIvdCDO0uo05etBqSx8ELIUXU', 0, 0, 0, 1798917479.1547837);
INSERT INTO accounts VALUES (4, 'eve', 'eve', '$argon2id$v=19$m=19456,t=2,p=1$fHcnjPAVtSxFUVP2nVuong$yIKrh2xgWCpJMWsJUVYfXwNt6XMe+wANiHGP/ALuwkw', 0, 1, 1, 1798917479.2033436);
CREATE INDEX ix_accounts_revision ON accounts (revision);
CREATE TABLE batches (
	node BIGINT NOT NULL,
	number BIGINT NOT NULL,
	tails BLOB NOT NULL,
	PRIMARY KEY (node, number)
);
INSERT INTO batches VALUES (1, 286, CAST('[[8,41.85,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 287, CAST('[[8,42.1,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 288, CAST('[[8,42.35,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 289, CAST('[[8,42.6,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 290, CAST('[[8,42.85,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 291, CAST('[[8,43.1,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 292, CAST('[[8,43.35,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 293, CAST('[[8,43.6,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 294, CAST('[[8,43.85,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 295, CAST('[[8,44.1,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 296, CAST('[[8,44.35,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 297, CAST('[[8,44.6,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 298, CAST('[[8,44.85,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 299, CAST('[[8,45.1,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 300, CAST('[[8,45.35,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 301, CAST('[[8,45.6,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 302, CAST('[[8,45.85,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 303, CAST('[[8,46.1,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 304, CAST('[[8,46.35,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 305, CAST('[[8,46.6,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 306, CAST('[[8,46.85,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 307, CAST('[[8,47.1,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 308, CAST('[[8,47.35,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 309, CAST('[[8,47.6,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 310, CAST('[[8,47.85,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 311, CAST('[[8,48.1,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 312, CAST('[[8,48.35,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 313, CAST('[[8,48.6,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 314, CAST('[[8,48.85,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 315, CAST('[[8,49.1,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 316, CAST('[[8,49.35,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 317, CAST('[[8,49.6,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 318, CAST('[[8,49.85,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 319, CAST('[[8,50.1,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 320, CAST('[[8,50.35,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 321, CAST('[[8,50.6,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 322, CAST('[[8,50.85,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 323, CAST('[[8,51.0,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 327, CAST('[[9,0.002,[[0.002,"play",0,"1"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 328, CAST('[[9,0.003,[[0.003,"play",1,"3"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 329, CAST('[[9,0.034,[[0.034,"play",0,"2"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 330, CAST('[[9,0.036,[[0.036,"play",1,"5"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 331, CAST('[[9,0.069,[[0.069,"play",0,"4"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 335, CAST('[[8,51.25,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 340, CAST('[[12,0.001,[[0.001,"play",1,"down"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 341, CAST('[[12,0.005,[[0.005,"play",0,"up"],[0.005,"play",1,"down"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 346, CAST('[[13,0.009,[[0.009,"play",0,"up"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 347, CAST('[[13,0.013,[[0.013,"play",1,"left"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 348, CAST('[[13,0.017,[[0.017,"play",0,"up"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 349, CAST('[[13,0.02,[[0.02,"play",1,"left"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 350, CAST('[[13,0.025,[[0.025,"play",0,"up"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 351, CAST('[[13,0.027,[[0.027,"play",1,"left"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 352, CAST('[[13,0.03,[[0.03,"play",0,"up"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 355, CAST('[[8,51.35,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 358, CAST('[[14,0.002,[[0.002,"play",0,"1 right"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 359, CAST('[[14,0.003,[[0.003,"play",1,"2 left"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 360, CAST('[[14,0.007,[[0.007,"play",2,"2 down"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 361, CAST('[[14,0.015,[[0.015,"play",0,"1 right"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 362, CAST('[[14,0.019,[[0.019,"play",1,"2 right"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 363, CAST('[[14,0.021,[[0.021,"play",2,"1 left"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 364, CAST('[[14,0.025,[[0.025,"play",0,"2 right"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 365, CAST('[[14,0.03,[[0.03,"play",1,"2 left"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 366, CAST('[[14,0.033,[[0.033,"play",2,"pass 3"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 367, CAST('[[14,0.035,[[0.035,"play",0,"2 right"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 368, CAST('[[14,0.036,[[0.036,"play",1,"1 right"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 369, CAST('[[14,0.038,[[0.038,"play",2,"2 left"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 374, CAST('[[15,0.001,[[0.001,"play",0,"1"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 375, CAST('[[15,0.003,[[0.003,"play",1,"3"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 376, CAST('[[15,0.005,[[0.005,"play",0,"2"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 377, CAST('[[15,0.006,[[0.006,"play",1,"5"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 378, CAST('[[11,0.0,[[0.0,"play",0,"r"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 380, CAST('[[11,0.002,[[0.002,"play",0,"r"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 385, CAST('[[8,51.6,[]],[16,0.16666666666666666,[[0.0,"play",0,"D"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 386, CAST('[[8,51.85,[]],[16,0.43333333333333335,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 387, CAST('[[8,52.1,[]],[16,0.6666666666666666,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 388, CAST('[[8,52.35,[]],[16,0.9333333333333333,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 389, CAST('[[8,52.6,[]],[16,1.2,[[1.1666666666666667,"play",0,"D"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 390, CAST('[[8,52.85,[]],[16,1.4333333333333333,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 391, CAST('[[8,53.1,[]],[16,1.7,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 392, CAST('[[8,53.35,[]],[16,1.9333333333333333,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 393, CAST('[[8,53.6,[]],[16,2.2,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 394, CAST('[[8,53.85,[]],[16,2.433333333333333,[[2.2666666666666666,"play",0,"D"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 395, CAST('[[8,54.1,[]],[16,2.7,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 396, CAST('[[8,54.35,[]],[16,2.933333333333333,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 397, CAST('[[8,54.6,[]],[16,3.2,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 398, CAST('[[8,54.85,[]],[16,3.433333333333333,[[3.3,"play",0,"D"]]]]' AS BLOB));
INSERT INTO batches VALUES (1, 399, CAST('[[8,55.1,[]],[16,3.7,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 400, CAST('[[8,55.35,[]],[16,3.933333333333333,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 401, CAST('[[8,55.6,[]],[16,4.2,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 402, CAST('[[8,55.85,[]],[16,4.433333333333334,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 403, CAST('[[8,56.1,[]],[16,4.7,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 404, CAST('[[8,56.35,[]],[16,4.933333333333334,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 405, CAST('[[8,56.6,[]],[16,5.2,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 406, CAST('[[8,56.85,[]],[16,5.433333333333334,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 407, CAST('[[8,57.1,[]],[16,5.7,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 408, CAST('[[8,57.35,[]],[16,5.933333333333334,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 409, CAST('[[8,57.6,[]],[16,6.2,[]]]' AS BLOB));
INSERT INTO batches VALUES (1, 410, CAST('[[8,57.85,[]],[16,6.433333333333334,[]]]' AS BLOB));
CREATE TABLE counters (
	name TEXT NOT NULL,
	value BIGINT NOT NULL,
	PRIMARY KEY (name)
);
INSERT INTO counters VALUES ('world', 16);
INSERT INTO counters VALUES ('revision', 1);
INSERT INTO counters VALUES ('probe', 0);
INSERT INTO counters VALUES ('cluster', 1118527715380521568);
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
INSERT INTO nodes VALUES (1, 0.0, 410);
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
INSERT INTO records VALUES (1, 1, 1, 'rps', 1798917479.9187937, 1, 0, CAST('["bob","Zoë"]' AS BLOB), CAST('{"places":[2,1],"reason":"3-0","winners":[1]}' AS BLOB), CAST('{"duration":0.071,"game":"rps","journal":null,"options":{"level":"normal","players":2},"players":[{"bot":null,"name":"bob","present":true},{"bot":null,"name":"Zoë","present":true}],"result":{"places":[2,1],"reason":"3-0","winners":[1]},"seed":"b59e53e8287d5864f7f7d2f49ce1323d","summary":{"seat":null,"turn":3,"names":["bob","Zoë"],"scores":[0,3],"rounds":["rp","rp","rp"],"picked":[false,false],"pick":null,"over":true},"version":"1"}' AS BLOB), X'789c8b36d033d0512ac849ac54d201328a9462b9a291840c810ca890b1191675c61658549a596251696e88a612003c7d1de1');
INSERT INTO records VALUES (2, 2, 1, 'rps', 1798917480.049436, 1, 0, CAST('["eve","bob"]' AS BLOB), CAST('{"places":[2,1],"reason":"3-0","winners":[1]}' AS BLOB), CAST('{"duration":0.07,"game":"rps","journal":null,"options":{"level":"normal","players":2},"players":[{"bot":null,"name":"eve","present":true},{"bot":null,"name":"bob","present":true}],"result":{"places":[2,1],"reason":"3-0","winners":[1]},"seed":"6cc6c9b6d98d38b3d62d11ac8ca2a514","summary":{"seat":null,"turn":3,"names":["eve","bob"],"scores":[0,3],"rounds":["rp","rp","rp"],"picked":[false,false],"pick":null,"over":true},"version":"1"}' AS BLOB), X'789c8b36d033d0512ac849ac54d201328a9462b9a291840c810ca890b1311675c66658549a596051698ea610001e071daa');
INSERT INTO records VALUES (3, 3, 1, 'tictactoe', 1798917480.175922, 1, 0, CAST('["Zoë","ada"]' AS BLOB), CAST('{"places":[2,1],"reason":"three in a row","winners":[1]}' AS BLOB), CAST('{"duration":0.068,"game":"tictactoe","journal":null,"options":{"level":"normal","players":2},"players":[{"bot":null,"name":"Zoë","present":true},{"bot":null,"name":"ada","present":true}],"result":{"places":[2,1],"reason":"three in a row","winners":[1]},"seed":"462b4e3ab0f93059d31282ee6ae2b0b1","summary":{"board":"XXOXO6O89","yours":false},"version":"a41d12bb32af1034"}' AS BLOB), X'789c8b36d033d0512ac849ac54d201320c9562b9a291840c75948ca142c64648ea8c608226482a4da18266e6482a4d608216482acd818200e7f01c6d');
INSERT INTO records VALUES (4, 4, 1, 'board', 1798917480.60505, 0, 0, CAST('["ada","gus (guest)"]' AS BLOB), CAST('{"places":[1,2],"reason":"12 rounds were played","winners":[0]}' AS BLOB), CAST('{"duration":0.386,"game":"board","journal":null,"options":{"level":"normal","players":2},"players":[{"bot":null,"name":"ada","present":true},{"bot":null,"name":"gus (guest)","present":true}],"result":{"places":[1,2],"reason":"12 rounds were played","winners":[0]},"seed":"217d15a1d075585adc11acfadddf3e72","summary":{"seat":null,"turn":24,"round":12,"rounds":12,"current":null,"names":["ada","gus (guest)"],"gems":[[0,0,0,0,4,0,3],[0,2,0,1,2,0,1],[2,0,4,5,0,0,0],[0,3,0,1,0,0,0],[0,0,4,1,3,4,0],[3,0,0,5,0,0,5],[0,1,0,0,0,0,0]],"pawns":[[1,5],[6,2]],"scores":[13,2],"hand":null,"legal":[],"over":true},"version":"1"}' AS BLOB), X'789c7590dd0ac2300c85ef7d8ad2eb224d4e6debb30c2f06fec2d0e11ce2db2b485902cb5dc8e1e33b4917b731f871e83f3efc0672cfdbe5faf2874d27020a9edd703ab73dd8449004a4a39c4d2a574345026189506481404580a28e8ff7bd253bd54e787251cc3cb6fd5e6916822319168eb0aaf152406918c57800175353a466eca7c9a57f82283f0dc180c862525a6d8654ad6350b18ed42c90d48ef902f9e89f7a');
INSERT INTO records VALUES (5, 5, 1, 'snake', 1798917481.0387988, 0, 0, CAST('["gus (guest)","easy bot 2"]' AS BLOB), CAST('{"places":[1,2],"reason":"easy bot 2 crashed","winners":[0]}' AS BLOB), CAST('{"duration":0.382,"game":"snake","journal":null,"options":{"map":null,"pace":0.0,"timeout":null,"walls":36,"level":"easy","players":1},"players":[{"bot":null,"name":"gus (guest)","present":true},{"bot":"easy","name":"easy bot 2","present":true}],"result":{"places":[1,2],"reason":"easy bot 2 crashed","winners":[0]},"seed":"b766a9ee64232c853f94ec56138ab3e9","summary":{"starts":[[11,1],[1,12]],"map":"11111111111111101110000000011000100000000111000001000111100111101000011001000111001110000000000001110011100010011000010111100111100010000011100000000100011000000001110111111111111111","steps":["011000","332110"]},"version":"1"}' AS BLOB), X'789c8b36d0333030d2512ac849ac54d231d0512a2d508ae58a36d03332818b1aea28e5a4a69540c54d71081b23195294999e01973041d290925f9e0715b730c5a1c1c20c49039284b1a10516771a1b5ae2506e8a4db5a921926ab8a80546080000975449ba');
INSERT INTO records VALUES (6, 6, 1, 'tictactoe', 1798917481.1475964, 0, 1, CAST('["bob","gus (guest)"]' AS BLOB), CAST('{"places":[2,1],"reason":"three in a row","winners":[1]}' AS BLOB), CAST('{"duration":0.066,"game":"tictactoe","journal":null,"options":{"level":"normal","players":2},"players":[{"bot":null,"name":"bob","present":true},{"bot":null,"name":"gus (guest)","present":true}],"result":{"places":[2,1],"reason":"three in a row","winners":[1]},"seed":"d685e8a926fe3160744d85937054d91b","summary":{"board":"XXOXO6O89","yours":false},"version":"a41d12bb32af1034"}' AS BLOB), X'789c8b36d033d0512ac849ac54d201320c9562b9a291840c75948ca142c64648ea8c6082c6482a4da18266a6482a4d608266482acd818200e74c1c68');
INSERT INTO records VALUES (7, 7, 1, 'puyo', 1798917486.9693263, 0, 0, CAST('["ada","bob"]' AS BLOB), CAST('{"places":[1,1],"reason":"ada and bob topped out","winners":[]}' AS BLOB), CAST('{"duration":5.8,"game":"puyo","journal":null,"options":{"level":"normal","players":2},"players":[{"bot":null,"name":"ada","present":true},{"bot":null,"name":"bob","present":true}],"result":{"places":[1,1],"reason":"ada and bob topped out","winners":[]},"seed":"33649e582dc2e2344c2aaaeb1097856e","summary":{"seat":null,"names":["ada","bob"],"stage":null,"rate":70,"over":true,"sides":[{"field":["..Y...","..Y...","..G...","..G...","..B...","..B...","..R...","..Y...","..G...","..Y...","..Y...","..R..."],"phase":"lost","turn":6,"pair":null,"next":["RY","GY"],"score":0,"chain":0,"popping":[],"all_clear":false,"queued":0,"held":0},{"field":["..Y...","..Y...","..G...","..G...","..B...","..B...","..R...","..Y...","..G...","..Y...","..Y...","..R..."],"phase":"lost","turn":6,"pair":null,"next":["RY","GY"],"score":0,"chain":0,"popping":[],"all_clear":false,"queued":0,"held":0}],"longest_chains":[0,0]},"version":"1"}' AS BLOB), X'789c8b36d033d0512ac849ac54d201325c9462b9a291840ca142867a866628c01c5d136e1530338cf48c505598a19b815b05cc0c633d63744d484230552668e6603816a7029809a668bec13001a702a80900777f4efd');
INSERT INTO records VALUES (8, 9, 1, 'tictactoe', 1798917538.1074705, 0, 0, CAST('["fay (guest)","finn (guest)"]' AS BLOB), CAST('{"places":[2,1],"reason":"three in a row","winners":[1]}' AS BLOB), CAST('{"duration":0.071,"game":"tictactoe","journal":null,"options":{"level":"normal","players":2},"players":[{"bot":null,"name":"fay (guest)","present":true},{"bot":null,"name":"finn (guest)","present":true}],"result":{"places":[2,1],"reason":"three in a row","winners":[1]},"seed":"c9d3079626cf21ee3eb88a57ee40bf1e","summary":{"board":"XXOXO6O89","yours":false},"version":"a41d12bb32af1034"}' AS BLOB), X'789c8b36d0333030d2512ac849ac54d231d05132548ae58a06091ac3040d75948ca182c626482a8d608266482a4da1826696482a4da082e686482acd8182004ae81d32');
CREATE TABLE tokens (
	digest BLOB NOT NULL,
	person TEXT NOT NULL,
	identity BLOB NOT NULL,
	expires DOUBLE NOT NULL,
	PRIMARY KEY (digest)
);
INSERT INTO tokens VALUES (X'11841261ef73473930c9c7962e76481ca6b12428fd771c9d993af22782ece208', 'account:1', CAST('{"account":1,"key":"account:1","name":"ada","revision":0}' AS BLOB), 2798917486.993226);
INSERT INTO tokens VALUES (X'6e62fbf6554936330666fa1d87f0f36866ca18c120d196d0824b50df2e07ce1d', 'account:2', CAST('{"account":2,"key":"account:2","name":"bob","revision":0}' AS BLOB), 2798917486.9960995);
INSERT INTO tokens VALUES (X'dac0836d3af9e2b2e9f98a90102479a7870f429ae419ad885a9818d8287dd562', 'account:4', CAST('{"account":4,"key":"account:4","name":"eve","revision":0}' AS BLOB), 2798917486.997566);
INSERT INTO tokens VALUES (X'9a47f46845921a341608d4043d029ccfdb468c7e1277eb3c5502be7344ded58f', 'guest:5925711aa37be8650b23396d', CAST('{"account":null,"key":"guest:5925711aa37be8650b23396d","name":"gus (guest)","revision":0}' AS BLOB), 2798917486.9988184);
INSERT INTO tokens VALUES (X'9006c33e9304b96ee46a446e9776d62b8ee1d257ee6ebd708eafe2e823fad83e', 'guest:c44b824c42af2e2128cbf5f1', CAST('{"account":null,"key":"guest:c44b824c42af2e2128cbf5f1","name":"cleo (guest)","revision":0}' AS BLOB), 2798917487.0160813);
INSERT INTO tokens VALUES (X'75ae8d33d6bc0bc9f1029c5f32ce4e563e2e7abc527446e51ef324d87e13100d', 'guest:1bb93273cac09f656d1355d1', CAST('{"account":null,"key":"guest:1bb93273cac09f656d1355d1","name":"carl (guest)","revision":0}' AS BLOB), 2798917487.017814);
INSERT INTO tokens VALUES (X'6bd2a1061c8a2df5dcabb45eee6e6daf0a7053055fb4236ef91e839410812af5', 'guest:1f4c1325cfd496d651d96d4a', CAST('{"account":null,"key":"guest:1f4c1325cfd496d651d96d4a","name":"cora (guest)","revision":0}' AS BLOB), 2798917488.0135694);
INSERT INTO tokens VALUES (X'70c2c8f7444460c75b35d1fcd2a98afcdb969683243afe902e6bd57f3d6a47c8', 'guest:f56fac2a37bf676cdcb83b22', CAST('{"account":null,"key":"guest:f56fac2a37bf676cdcb83b22","name":"fay (guest)","revision":0}' AS BLOB), 2798917538.0328836);
INSERT INTO tokens VALUES (X'ff3f7112f3b083b619a33bf6423242bad4d579cea4b81c71c61d174c4d98db99', 'guest:1d8ff3e234ad3c74ed53c004', CAST('{"account":null,"key":"guest:1d8ff3e234ad3c74ed53c004","name":"finn (guest)","revision":0}' AS BLOB), 2798917538.0342183);
INSERT INTO tokens VALUES (X'93f11ad13ed3cacb05a93ed8745f8130e6f242513bc01ca50e80943810066af7', 'guest:2b2d9e3ed55ab7bb9a2f8281', CAST('{"account":null,"key":"guest:2b2d9e3ed55ab7bb9a2f8281","name":"wes (guest)","revision":0}' AS BLOB), 2798917538.14882);
INSERT INTO tokens VALUES (X'cef141cb84b781576861c4cb409270408fc0e41049960a3df723290af434d078', 'guest:ace33f7b0ec0ac45a25ad119', CAST('{"account":null,"key":"guest:ace33f7b0ec0ac45a25ad119","name":"wyn (guest)","revision":0}' AS BLOB), 2798917538.156304);
INSERT INTO tokens VALUES (X'849c7ccf24e3dac2c09da359b1a866a44b536bec08805fe8cf5e8d6c268c0a26', 'account:2', CAST('{"account":2,"key":"account:2","name":"bob","revision":0}' AS BLOB), 2798917538.2583065);
INSERT INTO tokens VALUES (X'f0b5c9aee638b9dd814e9118708c4aaa38abe3c97e8711d9ab065a3ec359a8ec', 'account:3', CAST('{"account":3,"key":"account:3","name":"Zoë","revision":0}' AS BLOB), 2798917538.2665253);
INSERT INTO tokens VALUES (X'd8f0bd2b32f7cfec7d9236a890f02e31b08e0c0ebc930842e7857b52936df1a1', 'guest:8e5e8cd4954e105cdac97dc5', CAST('{"account":null,"key":"guest:8e5e8cd4954e105cdac97dc5","name":"sam (guest)","revision":0}' AS BLOB), 2798917538.2926846);
INSERT INTO tokens VALUES (X'83ae06bf989cd7eecf86c25a15aa7cd48daa0c358881e5290c9a4dcb7e9a8ab0', 'guest:cb1cc578592f3897f34df296', CAST('{"account":null,"key":"guest:cb1cc578592f3897f34df296","name":"sue (guest)","revision":0}' AS BLOB), 2798917538.3254776);
INSERT INTO tokens VALUES (X'bf9cef0cc978b17c4e0156373efdd290ecbeb03bc613670281302c38ae60ac5d', 'guest:66110d8249a6e32de6573f45', CAST('{"account":null,"key":"guest:66110d8249a6e32de6573f45","name":"sid (guest)","revision":0}' AS BLOB), 2798917538.3318477);
INSERT INTO tokens VALUES (X'be3409c16644a94b1e6cd595b8c6691f5ea22eb08083cf31f712696c321930df', 'guest:386b3059b9ee9c3bb0856242', CAST('{"account":null,"key":"guest:386b3059b9ee9c3bb0856242","name":"bea (guest)","revision":0}' AS BLOB), 2798917538.383279);
INSERT INTO tokens VALUES (X'87a3b5be2f03ef84b16db3dffe1afb457de362cf5d6a54c4c24afcc74a1d01c1', 'guest:7fcfcb9218c7bab68ee04c95', CAST('{"account":null,"key":"guest:7fcfcb9218c7bab68ee04c95","name":"ben (guest)","revision":0}' AS BLOB), 2798917538.384938);
INSERT INTO tokens VALUES (X'd56d30c727627477190032d35ddfcd3f90d2fc41beb4f0531cade233af1005e9', 'guest:d5bc435c3662ebbb2fc9235c', CAST('{"account":null,"key":"guest:d5bc435c3662ebbb2fc9235c","name":"bo (guest)","revision":0}' AS BLOB), 2798917538.3860874);
INSERT INTO tokens VALUES (X'07ff68d1156102ee55f346aee195352fec5a55a3de69b2a4d6eb9d9a7b63b9eb', 'guest:c27dd6abd6cf5ab401b98eaf', CAST('{"account":null,"key":"guest:c27dd6abd6cf5ab401b98eaf","name":"tia (guest)","revision":0}' AS BLOB), 2798917538.431922);
INSERT INTO tokens VALUES (X'ff627d4a38f6dd76abd59d316e1c3021c83f4a9002707c1b1f483bd8b5fc4be3', 'guest:a097cf5fffdc045da5821a35', CAST('{"account":null,"key":"guest:a097cf5fffdc045da5821a35","name":"tom (guest)","revision":0}' AS BLOB), 2798917538.433319);
INSERT INTO tokens VALUES (X'0cf71c229be7b70d6642ed65e1a6551ab050afebf883028f6342f1e9a246f6d6', 'guest:919514749d662bafbb669cfd', CAST('{"account":null,"key":"guest:919514749d662bafbb669cfd","name":"pia (guest)","revision":0}' AS BLOB), 2798917538.452692);
INSERT INTO tokens VALUES (X'dd97cd9578edbb4cae45e5b1a0b418aea67c50c2656c92153a5140ea0f45a297', 'guest:f01193e60834e25c580cc676', CAST('{"account":null,"key":"guest:f01193e60834e25c580cc676","name":"pat (guest)","revision":0}' AS BLOB), 2798917538.454954);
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
INSERT INTO worlds VALUES (5, 1, 1, 70, NULL, CAST('{"charter":{"creator":{"account":null,"key":"guest:5925711aa37be8650b23396d","name":"gus (guest)","revision":0},"game":"snake","holder":["guest:5925711aa37be8650b23396d",null],"is_rated":false,"options":{"map":null,"pace":0.0,"timeout":null,"walls":36,"level":"easy","players":1},"password":null,"seed":null},"match":null,"matches":1,"seats":[]}' AS BLOB));
INSERT INTO worlds VALUES (6, 1, 1, 81, NULL, CAST('{"charter":{"creator":{"account":2,"key":"account:2","name":"bob","revision":0},"game":"tictactoe","holder":["account:2",null],"is_rated":false,"options":{"level":"normal","players":2},"password":["2N+QoF7Lzmz4iK8OI3uRzg==","0sDClcB5jim83OygNSnfVoFOOVRdqez8TaeWOKdyElSvxc17o8uRFm5Pju/5ZZRNHTZnCGNJQ66v7RsbNsYnhg=="],"seed":null},"match":null,"matches":1,"seats":[]}' AS BLOB));
INSERT INTO worlds VALUES (7, 1, 1, 112, NULL, CAST('{"charter":{"creator":{"account":1,"key":"account:1","name":"ada","revision":0},"game":"puyo","holder":["account:1",null],"is_rated":false,"options":{"level":"normal","players":2},"password":null,"seed":null},"match":null,"matches":1,"seats":[]}' AS BLOB));
INSERT INTO worlds VALUES (8, 1, 1, 285, NULL, CAST('{"charter":{"creator":{"account":null,"key":"guest:c44b824c42af2e2128cbf5f1","name":"cleo (guest)","revision":0},"game":"coins","holder":["guest:c44b824c42af2e2128cbf5f1",null],"is_rated":false,"options":{"level":"normal","players":2},"password":null,"seed":null},"match":{"is_over":false,"is_under_way":true,"journal_size":156,"people":[{"account":null,"key":"guest:c44b824c42af2e2128cbf5f1","name":"cleo (guest)","revision":0},{"account":null,"key":"guest:1bb93273cac09f656d1355d1","name":"carl (guest)","revision":0},{"account":null,"key":"guest:1f4c1325cfd496d651d96d4a","name":"cora (guest)","revision":0}],"players":[{"bot":null,"name":"cleo (guest)","present":true},{"bot":null,"name":"carl (guest)","present":true}],"snapshot":[{"coins":[[18,6],[8,0],[12,6],[21,11],[23,10]],"runners":{"0":{"cell":[10,0],"heading":"up","score":0},"2":{"cell":[0,10],"heading":"left","score":0}},"ticks":832,"options":{"level":"normal","players":2},"turn":0},{"now":41.6,"players":[{"bot":null,"name":"cleo (guest)","present":true},{"bot":null,"name":"carl (guest)","present":false},{"bot":null,"name":"cora (guest)","present":true}],"random":{"counter":562,"seed":"192f7f30f483858005b3958da213b4a5"},"result":null,"ticks":832,"timers":[{"args":[],"due":60.0,"method":"end_round","shown":true}]}],"version":"2b20c905f006e4f7"},"matches":1,"seats":[{"bot":null,"holder":[null,null],"is_filler":false,"number":0,"person":{"account":null,"key":"guest:c44b824c42af2e2128cbf5f1","name":"cleo (guest)","revision":0}},{"bot":null,"holder":[null,null],"is_filler":false,"number":2,"person":{"account":null,"key":"guest:1f4c1325cfd496d651d96d4a","name":"cora (guest)","revision":0}}]}' AS BLOB));
INSERT INTO worlds VALUES (9, 1, 1, 332, NULL, CAST('{"charter":{"creator":{"account":null,"key":"guest:f56fac2a37bf676cdcb83b22","name":"fay (guest)","revision":0},"game":"tictactoe","holder":["guest:f56fac2a37bf676cdcb83b22",null],"is_rated":false,"options":{"level":"normal","players":2},"password":null,"seed":null},"match":{"is_over":true,"is_under_way":true,"journal_size":126,"people":[{"account":null,"key":"guest:f56fac2a37bf676cdcb83b22","name":"fay (guest)","revision":0},{"account":null,"key":"guest:1d8ff3e234ad3c74ed53c004","name":"finn (guest)","revision":0}],"players":[{"bot":null,"name":"fay (guest)","present":true},{"bot":null,"name":"finn (guest)","present":true}],"snapshot":[{"board":"XXOXO6O89","options":{"level":"normal","players":2},"turn":6},{"now":0.071,"players":[{"bot":null,"name":"fay (guest)","present":true},{"bot":null,"name":"finn (guest)","present":true}],"random":{"counter":0,"seed":"c9d3079626cf21ee3eb88a57ee40bf1e"},"result":{"places":[2,1],"reason":"three in a row","winners":[1]},"ticks":0,"timers":[]}],"version":"a41d12bb32af1034"},"matches":1,"seats":[{"bot":null,"holder":[null,null],"is_filler":false,"number":0,"person":{"account":null,"key":"guest:f56fac2a37bf676cdcb83b22","name":"fay (guest)","revision":0}},{"bot":null,"holder":[null,null],"is_filler":false,"number":1,"person":{"account":null,"key":"guest:1d8ff3e234ad3c74ed53c004","name":"finn (guest)","revision":0}}]}' AS BLOB));
INSERT INTO worlds VALUES (10, 0, 1, 334, NULL, CAST('{"charter":{"creator":{"account":null,"key":"guest:2b2d9e3ed55ab7bb9a2f8281","name":"wes (guest)","revision":0},"game":"board","holder":["guest:2b2d9e3ed55ab7bb9a2f8281",null],"is_rated":false,"options":{"level":"normal","players":2},"password":["0gUkwxqWMnbabGp7JxYGjw==","E69F5hRGwdp6lFYgOULTvU8jB1K+Yu6a/wfQRCZq89y55XP9mjrFLL5N98g2P3X4QF6vL4gNSOCb8YaAVWopLQ=="],"seed":"7"},"match":null,"matches":0,"seats":[{"bot":null,"holder":[null,null],"is_filler":false,"number":0,"person":{"account":null,"key":"guest:2b2d9e3ed55ab7bb9a2f8281","name":"wes (guest)","revision":0}}]}' AS BLOB));
INSERT INTO worlds VALUES (12, 1, 1, 339, NULL, CAST('{"charter":{"creator":{"account":null,"key":"guest:8e5e8cd4954e105cdac97dc5","name":"sam (guest)","revision":0},"game":"snake","holder":["guest:8e5e8cd4954e105cdac97dc5",null],"is_rated":false,"options":{"map":null,"pace":0.0,"timeout":60.0,"walls":0,"level":"easy","players":1},"password":null,"seed":null},"match":{"is_over":false,"is_under_way":true,"journal_size":0,"people":[{"account":null,"key":"guest:8e5e8cd4954e105cdac97dc5","name":"sam (guest)","revision":0},null],"players":[{"bot":null,"name":"sam (guest)","present":true},{"bot":"easy","name":"easy bot 2","present":true}],"snapshot":[{"map":"11111111111111100000000000011000000000000110000000000001100000000000011000000000000110000000000001100000000000011000000000000110000000000001100000000000011000000000000111111111111111","pending":[null,null],"resting":false,"snakes":[[[11,1]],[[1,12]]],"steps":["",""],"options":{"map":null,"pace":0.0,"timeout":60.0,"walls":0,"level":"easy","players":1},"turn":0},{"now":0.0,"players":[{"bot":null,"name":"sam (guest)","present":true},{"bot":"easy","name":"easy bot 2","present":true}],"random":{"counter":0,"seed":"efcaeb06cba0c4ad7ed4636e366b8638"},"result":null,"ticks":0,"timers":[{"args":[],"due":60.0,"method":"time_out","shown":true}]}],"version":"1"},"matches":1,"seats":[{"bot":null,"holder":[null,null],"is_filler":false,"number":0,"person":{"account":null,"key":"guest:8e5e8cd4954e105cdac97dc5","name":"sam (guest)","revision":0}},{"bot":"easy","holder":["guest:8e5e8cd4954e105cdac97dc5",null],"is_filler":true,"number":1,"person":null}]}' AS BLOB));
INSERT INTO worlds VALUES (13, 1, 1, 345, NULL, CAST('{"charter":{"creator":{"account":null,"key":"guest:cb1cc578592f3897f34df296","name":"sue (guest)","revision":0},"game":"snake","holder":["guest:cb1cc578592f3897f34df296",null],"is_rated":false,"options":{"map":null,"pace":0.0,"timeout":60.0,"walls":0,"level":"normal","players":2},"password":null,"seed":null},"match":{"is_over":false,"is_under_way":true,"journal_size":0,"people":[{"account":null,"key":"guest:cb1cc578592f3897f34df296","name":"sue (guest)","revision":0},{"account":null,"key":"guest:66110d8249a6e32de6573f45","name":"sid (guest)","revision":0}],"players":[{"bot":null,"name":"sue (guest)","present":true},{"bot":null,"name":"sid (guest)","present":true}],"snapshot":[{"map":"11111111111111100000000000011000000000000110000000000001100000000000011000000000000110000000000001100000000000011000000000000110000000000001100000000000011000000000000111111111111111","pending":[null,null],"resting":false,"snakes":[[[11,1]],[[1,12]]],"steps":["",""],"options":{"map":null,"pace":0.0,"timeout":60.0,"walls":0,"level":"normal","players":2},"turn":0},{"now":0.0,"players":[{"bot":null,"name":"sue (guest)","present":true},{"bot":null,"name":"sid (guest)","present":true}],"random":{"counter":0,"seed":"cd5abddac9cea7dd61bdc1225a8181bb"},"result":null,"ticks":0,"timers":[{"args":[],"due":60.0,"method":"time_out","shown":true}]}],"version":"1"},"matches":1,"seats":[{"bot":null,"holder":[null,null],"is_filler":false,"number":0,"person":{"account":null,"key":"guest:cb1cc578592f3897f34df296","name":"sue (guest)","revision":0}},{"bot":null,"holder":[null,null],"is_filler":false,"number":1,"person":{"account":null,"key":"guest:66110d8249a6e32de6573f45","name":"sid (guest)","revision":0}}]}' AS BLOB));
INSERT INTO worlds VALUES (14, 1, 1, 357, NULL, CAST('{"charter":{"creator":{"account":null,"key":"guest:386b3059b9ee9c3bb0856242","name":"bea (guest)","revision":0},"game":"board","holder":["guest:386b3059b9ee9c3bb0856242",null],"is_rated":false,"options":{"level":"normal","players":3},"password":null,"seed":null},"match":{"is_over":false,"is_under_way":true,"journal_size":0,"people":[{"account":null,"key":"guest:386b3059b9ee9c3bb0856242","name":"bea (guest)","revision":0},{"account":null,"key":"guest:7fcfcb9218c7bab68ee04c95","name":"ben (guest)","revision":0},{"account":null,"key":"guest:d5bc435c3662ebbb2fc9235c","name":"bo (guest)","revision":0}],"players":[{"bot":null,"name":"bea (guest)","present":true},{"bot":null,"name":"ben (guest)","present":true},{"bot":null,"name":"bo (guest)","present":true}],"snapshot":[{"current":0,"gems":[[0,0,3,5,0,2,0],[0,4,0,3,0,0,0],[0,0,1,0,0,0,3],[3,4,3,5,0,1,2],[4,1,5,2,0,1,2],[0,5,0,1,0,5,1],[0,0,4,0,0,0,0]],"hands":[[2,1,4],[4,2,2],[1,2,3]],"pawns":[[0,0],[6,6],[0,6]],"round":1,"scores":[0,0,0],"options":{"level":"normal","players":3},"turn":0},{"now":0.0,"players":[{"bot":null,"name":"bea (guest)","present":true},{"bot":null,"name":"ben (guest)","present":true},{"bot":null,"name":"bo (guest)","present":true}],"random":{"counter":57,"seed":"69f5de97c8523a62574333c778233082"},"result":null,"ticks":0,"timers":[{"args":[],"due":30.0,"method":"time_out","shown":true}]}],"version":"1"},"matches":1,"seats":[{"bot":null,"holder":[null,null],"is_filler":false,"number":0,"person":{"account":null,"key":"guest:386b3059b9ee9c3bb0856242","name":"bea (guest)","revision":0}},{"bot":null,"holder":[null,null],"is_filler":false,"number":1,"person":{"account":null,"key":"guest:7fcfcb9218c7bab68ee04c95","name":"ben (guest)","revision":0}},{"bot":null,"holder":[null,null],"is_filler":false,"number":2,"person":{"account":null,"key":"guest:d5bc435c3662ebbb2fc9235c","name":"bo (guest)","revision":0}}]}' AS BLOB));
INSERT INTO worlds VALUES (15, 1, 1, 373, NULL, CAST('{"charter":{"creator":{"account":null,"key":"guest:c27dd6abd6cf5ab401b98eaf","name":"tia (guest)","revision":0},"game":"tictactoe","holder":["guest:c27dd6abd6cf5ab401b98eaf",null],"is_rated":false,"options":{"level":"normal","players":2},"password":null,"seed":null},"match":{"is_over":false,"is_under_way":true,"journal_size":0,"people":[{"account":null,"key":"guest:c27dd6abd6cf5ab401b98eaf","name":"tia (guest)","revision":0},{"account":null,"key":"guest:a097cf5fffdc045da5821a35","name":"tom (guest)","revision":0}],"players":[{"bot":null,"name":"tia (guest)","present":true},{"bot":null,"name":"tom (guest)","present":true}],"snapshot":[{"board":"123456789","options":{"level":"normal","players":2},"turn":0},{"now":0.0,"players":[{"bot":null,"name":"tia (guest)","present":true},{"bot":null,"name":"tom (guest)","present":true}],"random":{"counter":0,"seed":"173c981c602d1e11ea4115394584ec86"},"result":null,"ticks":0,"timers":[{"args":[],"due":30.0,"method":"time_out","shown":true}]}],"version":"a41d12bb32af1034"},"matches":1,"seats":[{"bot":null,"holder":[null,null],"is_filler":false,"number":0,"person":{"account":null,"key":"guest:c27dd6abd6cf5ab401b98eaf","name":"tia (guest)","revision":0}},{"bot":null,"holder":[null,null],"is_filler":false,"number":1,"person":{"account":null,"key":"guest:a097cf5fffdc045da5821a35","name":"tom (guest)","revision":0}}]}' AS BLOB));
INSERT INTO worlds VALUES (11, 1, 1, 379, NULL, CAST('{"charter":{"creator":null,"game":"rps","holder":[null,null],"is_rated":true,"options":{"level":"normal","players":2},"password":null,"seed":null},"match":{"is_over":false,"is_under_way":true,"journal_size":38,"people":[{"account":2,"key":"account:2","name":"bob","revision":0},{"account":3,"key":"account:3","name":"Zoë","revision":0}],"players":[{"bot":null,"name":"bob","present":true},{"bot":null,"name":"Zoë","present":true}],"snapshot":[{"picks":["",""],"rounds":["rp"],"scores":[0,1],"options":{"level":"normal","players":2},"turn":1},{"now":0.0,"players":[{"bot":null,"name":"bob","present":true},{"bot":null,"name":"Zoë","present":true}],"random":{"counter":0,"seed":"d7afa3ae4a3eca53149e5573bfad2dcc"},"result":null,"ticks":0,"timers":[{"args":[],"due":15.0,"method":"time_out","shown":true}]}],"version":"1"},"matches":1,"seats":[{"bot":null,"holder":[null,null],"is_filler":false,"number":0,"person":{"account":2,"key":"account:2","name":"bob","revision":0}},{"bot":null,"holder":[null,null],"is_filler":false,"number":1,"person":{"account":3,"key":"account:3","name":"Zoë","revision":0}}]}' AS BLOB));
INSERT INTO worlds VALUES (16, 1, 1, 384, NULL, CAST('{"charter":{"creator":{"account":null,"key":"guest:919514749d662bafbb669cfd","name":"pia (guest)","revision":0},"game":"puyo","holder":["guest:919514749d662bafbb669cfd",null],"is_rated":false,"options":{"level":"normal","players":2},"password":null,"seed":null},"match":{"is_over":false,"is_under_way":true,"journal_size":0,"people":[{"account":null,"key":"guest:919514749d662bafbb669cfd","name":"pia (guest)","revision":0},{"account":null,"key":"guest:f01193e60834e25c580cc676","name":"pat (guest)","revision":0}],"players":[{"bot":null,"name":"pia (guest)","present":true},{"bot":null,"name":"pat (guest)","present":true}],"snapshot":[{"changed_at":0,"pairs":["RY","RR","YR","RG","GY","GR","YG","GG","BB","BG","RY","RY","RB","BY","RY","RY","GG","YG","BB","YY","BY","RG","GR","BY","RG","RG","YG","YR","BG","RY","GG","YY","RG","RG","RG","GB","GB","BY","YG","GY","BG","BY","GR","GG","BR","BY","BR","YR","YR","BB","BR","RR","YR","RY","BY","RR","GY","RG","YG","YY","BG","GY","BY","RR","GB","BG","GY","RB","GY","GG","GR","BR","YB","RB","BG","YB","YG","YR","BR","GB","BR","BB","GY","GG","RR","YR","YB","RY","BG","BB","RB","YR","GB","YB","RG","GG","YB","RR","GB","BR","YR","BB","BY","BY","GY","RG","YG","YB","BB","YB","BR","BG","YG","BR","RB","RG","YR","YY","BR","GR","YG","GR","BR","BY","YG","RY","BG","YB"],"rate":70,"sides":[{"all_clear":false,"chain":0,"dealt":1,"due":8,"field":{"bits":0},"held":0,"leftover_points":0,"longest_chain":0,"pair":{"colours":"RY","column":3,"direction":"up","falls_at":8,"fast":false,"jammed_at":null,"locks_at":null,"lowest_rest":14,"row":12},"phase":"fall","popping":[],"queued":0,"score":0,"turn":1},{"all_clear":false,"chain":0,"dealt":1,"due":8,"field":{"bits":0},"held":0,"leftover_points":0,"longest_chain":0,"pair":{"colours":"RY","column":3,"direction":"up","falls_at":8,"fast":false,"jammed_at":null,"locks_at":null,"lowest_rest":14,"row":12},"phase":"fall","popping":[],"queued":0,"score":0,"turn":1}],"stage":null,"ticks":0,"options":{"level":"normal","players":2},"turn":0},{"now":0.0,"players":[{"bot":null,"name":"pia (guest)","present":true},{"bot":null,"name":"pat (guest)","present":true}],"random":{"counter":256,"seed":"b35269f2f95ae97c2917e45b9f70abfb"},"result":null,"ticks":0,"timers":[{"args":[],"due":96.0,"method":"lower_rate","shown":false}]}],"version":"1"},"matches":1,"seats":[{"bot":null,"holder":[null,null],"is_filler":false,"number":0,"person":{"account":null,"key":"guest:919514749d662bafbb669cfd","name":"pia (guest)","revision":0}},{"bot":null,"holder":[null,null],"is_filler":false,"number":1,"person":{"account":null,"key":"guest:f01193e60834e25c580cc676","name":"pat (guest)","revision":0}}]}' AS BLOB));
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
INSERT INTO participants VALUES (1, 0, 'account:2', 1798917479.9187937, 1500, 1456);
INSERT INTO participants VALUES (1, 1, 'account:3', 1798917479.9187937, 1500, 1583);
INSERT INTO participants VALUES (2, 0, 'account:4', 1798917480.049436, 1500, 1449);
INSERT INTO participants VALUES (2, 1, 'account:2', 1798917480.049436, 1456, 1539);
INSERT INTO participants VALUES (3, 0, 'account:3', 1798917480.175922, 1500, 1456);
INSERT INTO participants VALUES (3, 1, 'account:1', 1798917480.175922, 1500, 1583);
INSERT INTO participants VALUES (4, 0, 'account:1', NULL, NULL, NULL);
INSERT INTO participants VALUES (4, 1, 'guest:5925711aa37be8650b23396d', NULL, NULL, NULL);
INSERT INTO participants VALUES (5, 0, 'guest:5925711aa37be8650b23396d', NULL, NULL, NULL);
INSERT INTO participants VALUES (6, 0, 'account:2', NULL, NULL, NULL);
INSERT INTO participants VALUES (6, 1, 'guest:5925711aa37be8650b23396d', NULL, NULL, NULL);
INSERT INTO participants VALUES (7, 0, 'account:1', NULL, NULL, NULL);
INSERT INTO participants VALUES (7, 1, 'account:2', NULL, NULL, NULL);
INSERT INTO participants VALUES (8, 0, 'guest:f56fac2a37bf676cdcb83b22', NULL, NULL, NULL);
INSERT INTO participants VALUES (8, 1, 'guest:1d8ff3e234ad3c74ed53c004', NULL, NULL, NULL);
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

-- A store of format 1. Never edit it: every later release must still open it.
BEGIN TRANSACTION;
CREATE TABLE fitscope_columns (
	table_id VARCHAR(64) NOT NULL, 
	position INTEGER NOT NULL, 
	about TEXT NOT NULL, 
	numbers BLOB NOT NULL, 
	PRIMARY KEY (table_id, position)
);
INSERT INTO "fitscope_columns" VALUES('11111111111111111111111111111111',0,'{"name":"name","type":"label","levels":[],"problem":null,"caveat":null}',X'000000000000000000000000000000000000000000000000');
INSERT INTO "fitscope_columns" VALUES('11111111111111111111111111111111',1,'{"name":"x","type":"number","levels":[],"problem":null,"caveat":{"code":"unreadable_cells","message":"“x” has 1 cell that cannot be read like its other numbers: “2..5” on line 3. Such cells count as missing until you correct the file."}}',X'9A9999999999B93F000000000000F87F0000000000000840');
INSERT INTO "fitscope_columns" VALUES('11111111111111111111111111111111',2,'{"name":"when","type":"date","levels":[],"problem":"In “when”, day and month cannot be told apart: “01/02/2024” on line 2 can be read in more than one order. Choose the date order.","caveat":null}',X'00000000804AD34000000000005AD340000000000000F87F');
INSERT INTO "fitscope_columns" VALUES('11111111111111111111111111111111',3,'{"name":"kind","type":"category","levels":["b","Größe"],"problem":null,"caveat":null}',X'000000000000F03F00000000000000000000000000000000');
INSERT INTO "fitscope_columns" VALUES('11111111111111111111111111111111',4,'{"name":"y","type":"number","levels":[],"problem":null,"caveat":null}',X'000000000000F03F00000000000000400000000000001040');
CREATE TABLE fitscope_state (
	id INTEGER NOT NULL, 
	format_version INTEGER NOT NULL, 
	used_bytes BIGINT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "fitscope_state" VALUES(1,1,5252);
CREATE TABLE fitscope_tables (
	id VARCHAR(64) NOT NULL, 
	key_sha256 VARCHAR(64) NOT NULL, 
	bytes BIGINT NOT NULL, 
	created BIGINT NOT NULL, 
	target TEXT, 
	title TEXT NOT NULL, 
	description TEXT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "fitscope_tables" VALUES('11111111111111111111111111111111','3a0aac44832e55528a834fec737786c999e7b8dea8bd601bb59f195237d58b2e',5252,1798899322,'y','lab.csv','{"notes":[{"code":"unreadable_cells","message":"“x” has 1 cell that cannot be read like its other numbers: “2..5” on line 3. Such cells count as missing until you correct the file."},{"code":"ambiguous_date","message":"In “when”, day and month cannot be told apart: “01/02/2024” on line 2 can be read in more than one order. Choose the date order."},{"code":"label_columns","message":"Taken to label the rows, and so not offered as a feature: “name”."}],"rows":3,"columns":[{"name":"name","type":"label","missing":0,"mean":null,"levels":null,"problem":null},{"name":"x","type":"number","missing":1,"mean":1.55,"levels":["0.1","3"],"problem":null},{"name":"when","type":"date","missing":1,"mean":null,"levels":null,"problem":"In “when”, day and month cannot be told apart: “01/02/2024” on line 2 can be read in more than one order. Choose the date order."},{"name":"kind","type":"category","missing":0,"mean":null,"levels":["b","Größe"],"problem":null},{"name":"y","type":"number","missing":0,"mean":2.3333333333333335,"levels":null,"problem":null}],"preview":[["Ann",0.1,"01/02/2024","Größe",1.0],["Bo",null,"03/04/2024","b",2.0],["Cy",3.0,null,"b",4.0]],"suggested":{"target":"y","features":["x","kind"],"task":"regression"},"used":{"sheet":null,"header_row":1,"delimiter":"comma","decimal":"point","date_order":null,"row_names":false,"types":{}},"choices":{"delimiter":[{"value":"comma","label":"Comma"},{"value":"semicolon","label":"Semicolon"},{"value":"tab","label":"Tab"},{"value":"pipe","label":"Bar |"},{"value":"spaces","label":"Spaces"},{"value":"aligned","label":"Two or more spaces"},{"value":"none","label":"None: one column"}],"header_row":[{"value":"0","label":"None"},{"value":"1","label":"Line 1: “name x when kind y”"},{"value":"2","label":"Line 2: “Ann 0.1 01/02/2024 Größe 1”"},{"value":"3","label":"Line 3: “Bo 2..5 03/04/2024 b 2”"},{"value":"4","label":"Line 4: “Cy 3 b 4”"}],"decimal":[{"value":"point","label":"Point: 1,234.5"},{"value":"comma","label":"Comma: 1.234,5"}],"types":[{"value":"number","label":"Number"},{"value":"category","label":"Category"},{"value":"date","label":"Date"},{"value":"label","label":"Label"}],"date_order":[{"value":"dmy","label":"Day, month, year"},{"value":"mdy","label":"Month, day, year"},{"value":"ymd","label":"Year, month, day"}]},"left_out":[],"questions":[{"code":"unreadable_cells","message":"“x” has 1 cell that cannot be read like its other numbers: “2..5” on line 3. Such cells count as missing until you correct the file.","option":"types","choices":[{"value":"number","label":"Number"},{"value":"category","label":"Category"},{"value":"label","label":"Label"}],"column":"x","blocking":false},{"code":"ambiguous_date","message":"In “when”, day and month cannot be told apart: “01/02/2024” on line 2 can be read in more than one order. Choose the date order.","option":"date_order","choices":[{"value":"dmy","label":"Day, month, year"},{"value":"mdy","label":"Month, day, year"}],"column":"when","blocking":true}]}');
COMMIT;

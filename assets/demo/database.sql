CREATE TABLE My_Control_Table (Code varchar(50), Version varchar(20), Field int, Data_Item varchar(50), Data_Type varchar(20), LENGTH int);
INSERT INTO My_Control_Table VALUES
  ('LLD01', '2.9', 1, 'Account', 'Long', NULL), ('LLD01', '2.9', 2, 'Region', 'Char', 2), ('LLD01', '2.9', 3, 'Opened', 'date', NULL),
  ('LLD01', '2.9', 4, 'Visits', 'smallint', NULL), ('LLD01', '2.9', 5, 'Remark', 'Varcharmax', NULL),
  ('LLD01', '2.8', 1, 'Account', 'Long', NULL), ('LLD01', '2.8', 2, 'Region', 'Char', 2), ('LLD01', '2.8', 3, 'Opened', 'date', NULL);

CREATE TABLE stores (id int NOT NULL, city nvarchar(20), opened date, etl_timestamp datetime);
INSERT INTO stores VALUES (1, 'Porto', '2019-04-01', NULL), (2, 'Graz', '2020-09-15', NULL);

CREATE TABLE reasons (code char(3) PRIMARY KEY);
INSERT INTO reasons VALUES ('DMG'), ('LAT'), ('WRG');
CREATE TABLE returns (id int PRIMARY KEY, order_id int NOT NULL, reason char(3) REFERENCES reasons, qty int, etl_load_id int);
INSERT INTO returns VALUES (70, 800412, 'DMG', 1, NULL);

CREATE TABLE price_runs (load_id int, prices int);

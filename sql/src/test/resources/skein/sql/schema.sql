CREATE TABLE t (id int NOT NULL, s smallint, b bigint, n numeric(10,2), r real, d double precision,
  c char(5), v varchar(8), x text, bin bytea, u uuid, flag boolean,
  day date, tm time, ts timestamp, tz timestamptz, iv interval);
CREATE TABLE o (id bigint, t_id int, x text, amount numeric(12,4) DEFAULT 1.5);
CREATE VIEW ov AS SELECT id, amount FROM o;
CREATE SCHEMA other;
CREATE TABLE other.t (k int);
CREATE TABLE ranged (k int, day date) PARTITION BY RANGE (k);
CREATE TABLE ranged_1 PARTITION OF ranged FOR VALUES FROM (0) TO (10);
CREATE TABLE listed (k text) PARTITION BY LIST (k);
CREATE TABLE listed_1 PARTITION OF listed FOR VALUES IN ('b', 'a', NULL);
CREATE TABLE keyed (k int PRIMARY KEY, n bigint CHECK (n > 0), id int GENERATED ALWAYS AS IDENTITY);

CREATE TABLE regions (id int NOT NULL, name text) DISTRIBUTED REPLICATED;
CREATE TABLE customers (id int NOT NULL, name text, region int, tier text) DISTRIBUTED BY (id);
CREATE TABLE products (id int NOT NULL, name text, brand text) DISTRIBUTED BY (id);
CREATE TABLE orders (id bigint NOT NULL, customer int NOT NULL, day date, total numeric(12,2), referrer int)
  DISTRIBUTED BY (id);
CREATE TABLE items (order_id bigint NOT NULL, product int NOT NULL, quantity int, price numeric(12,2))
  DISTRIBUTED BY (order_id);
CREATE TABLE clicks (customer int, product int) DISTRIBUTED RANDOMLY;

CREATE TABLE readings (day date, device int, kind text) DISTRIBUTED BY (device) PARTITION BY RANGE (day);
CREATE TABLE readings_1 PARTITION OF readings FOR VALUES FROM ('2026-01-01') TO ('2026-02-01');
CREATE TABLE readings_2 PARTITION OF readings FOR VALUES FROM ('2026-02-01') TO ('2026-03-01');
CREATE TABLE readings_3 PARTITION OF readings FOR VALUES FROM ('2026-03-01') TO ('2026-04-01');
CREATE TABLE readings_rest PARTITION OF readings DEFAULT;

CREATE TABLE visits (site int, day date) DISTRIBUTED RANDOMLY PARTITION BY HASH (site);
CREATE TABLE visits_0 PARTITION OF visits FOR VALUES WITH (MODULUS 4, REMAINDER 0);
CREATE TABLE visits_2 PARTITION OF visits FOR VALUES WITH (MODULUS 4, REMAINDER 2);
CREATE TABLE visits_odd PARTITION OF visits FOR VALUES WITH (MODULUS 2, REMAINDER 1) PARTITION BY RANGE (day);
CREATE TABLE visits_odd_1 PARTITION OF visits_odd FOR VALUES FROM ('2026-01-01') TO ('2026-02-01');
CREATE TABLE visits_odd_2 PARTITION OF visits_odd FOR VALUES FROM ('2026-02-01') TO ('2026-03-01');

CREATE TABLE accounts (id bigint PRIMARY KEY, branch int, opened date, owner int, name text, balance bigint);
CREATE INDEX by_branch ON accounts (branch, opened);
CREATE INDEX by_owner ON accounts USING hash (owner);
CREATE INDEX by_name ON accounts (name);
CREATE TABLE tickets (id bigint PRIMARY KEY, queue int, agent int) USING heap;
CREATE INDEX by_queue ON tickets (queue);
CREATE INDEX by_agent ON tickets (agent);
CREATE TABLE sorted (id bigint, value int) DISTRIBUTED BY (id) ORDER BY (id);
CREATE INDEX by_id ON sorted (id);

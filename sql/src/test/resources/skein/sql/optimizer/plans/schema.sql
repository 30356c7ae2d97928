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

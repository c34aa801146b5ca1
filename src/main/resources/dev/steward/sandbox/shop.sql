CREATE DATABASE shop ENGINE = Atomic COMMENT 'The web shop, loaded by Meltano';
CREATE DATABASE analytics ENGINE = Atomic COMMENT 'Reports built on shop';

CREATE TABLE shop.countries (id UInt64, code FixedString(2), name String) ENGINE = MergeTree ORDER BY id;
INSERT INTO shop.countries VALUES
    (1, 'DE', 'Germany'), (2, 'FR', 'France'), (3, 'NL', 'Netherlands'), (4, 'US', 'United States'),
    (5, 'BR', 'Brazil'), (6, 'JP', 'Japan');

CREATE DICTIONARY shop.country_names (id UInt64, name String DEFAULT 'unknown')
PRIMARY KEY id SOURCE(CLICKHOUSE(DB 'shop' TABLE 'countries')) LIFETIME(MIN 0 MAX 600) LAYOUT(FLAT());

CREATE TABLE shop.customers (
    id UInt64,
    email String,
    country_id UInt64,
    country LowCardinality(String) DEFAULT dictGet('shop.country_names', 'name', country_id),
    signed_up Date,
    version UInt32
) ENGINE = ReplacingMergeTree(version) ORDER BY id;

CREATE TABLE shop.products (id UInt32, sku String, category LowCardinality(String), price Decimal(10, 2))
ENGINE = MergeTree ORDER BY id;

CREATE TABLE shop.orders (
    id UInt64,
    customer_id UInt64,
    placed_at DateTime('UTC') CODEC(Delta, ZSTD),
    status Enum8('placed' = 1, 'paid' = 2, 'shipped' = 3, 'returned' = 4),
    total Decimal(12, 2),
    INDEX by_customer customer_id TYPE bloom_filter GRANULARITY 4
) ENGINE = MergeTree PARTITION BY toYYYYMM(placed_at) ORDER BY (placed_at, id)
COMMENT 'One row per checkout';

CREATE TABLE shop.order_items (order_id UInt64, product_id UInt32, quantity UInt8)
ENGINE = MergeTree ORDER BY (order_id, product_id);

CREATE TABLE shop.reviews (product_id UInt32, customer_id UInt64, stars UInt8, written_on Date)
ENGINE = MergeTree ORDER BY (product_id, written_on);

CREATE TABLE shop.coupons (
    code String,
    percent_off UInt8 COMMENT 'Applied before tax',
    valid_from Date,
    valid_until Date,
    redemptions UInt32 DEFAULT 0,
    updated_at DateTime('UTC') DEFAULT now()
) ENGINE = ReplacingMergeTree(updated_at) ORDER BY code;

CREATE VIEW shop.open_orders AS SELECT id, customer_id, placed_at, total FROM shop.orders WHERE status IN ('placed', 'paid');

CREATE TABLE analytics.daily_revenue (day Date, orders UInt64, revenue Decimal(38, 2)) ENGINE = SummingMergeTree ORDER BY day;

CREATE MATERIALIZED VIEW analytics.daily_revenue_feed TO analytics.daily_revenue AS
SELECT toDate(placed_at) AS day, count() AS orders, sum(total) AS revenue FROM shop.orders GROUP BY day;

CREATE VIEW analytics.revenue_by_country AS
SELECT c.country AS country, sum(o.total) AS revenue
FROM shop.orders AS o INNER JOIN shop.customers AS c ON c.id = o.customer_id GROUP BY country;

INSERT INTO shop.customers (id, email, country_id, signed_up, version)
SELECT number + 1, concat('customer', toString(number + 1), '@example.com'), 1 + cityHash64(number) % 6, today() - number % 700, 1
FROM numbers(2000);

INSERT INTO shop.products
SELECT number + 1, concat('SKU-', toString(1000 + number)), ['kitchen', 'garden', 'office', 'toys'][1 + number % 4], (499 + cityHash64(number) % 9000) / 100
FROM numbers(300);

INSERT INTO shop.orders
SELECT number + 1, 1 + cityHash64(number) % 2000, now() - (25000 - number) * 300, toInt8(1 + cityHash64(number, 1) % 4), (999 + cityHash64(number, 2) % 25000) / 100
FROM numbers(25000);

INSERT INTO shop.order_items SELECT 1 + intDiv(number, 2), 1 + cityHash64(number) % 300, 1 + number % 3 FROM numbers(50000);

INSERT INTO shop.reviews SELECT 1 + number % 300, 1 + cityHash64(number) % 2000, 1 + cityHash64(number, 1) % 5, today() - number % 90 FROM numbers(1200);

INSERT INTO shop.coupons (code, percent_off, valid_from, valid_until, redemptions)
SELECT concat(['SPRING', 'SUMMER', 'WELCOME', 'LOYAL'][1 + number % 4], toString(10 + number)), 5 + 5 * (number % 5),
    today() - 3 * number, today() + 60 - number, cityHash64(number) % 900
FROM numbers(48);

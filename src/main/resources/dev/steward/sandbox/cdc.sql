CREATE DATABASE cdc ENGINE = Atomic COMMENT 'Changes streamed from the shop''s PostgreSQL';

CREATE TABLE cdc.subscriptions (
  id UInt64, customer_id UInt64, plan LowCardinality(String), seats UInt16, renews_on Date,
  __deleted Bool, _streamkap_ts_ms Int64, _streamkap_source_ts_ms Int64, _streamkap_offset Int64,
  _streamkap_deleted UInt8 MATERIALIZED if(__deleted, 1, 0)
) ENGINE = ReplacingMergeTree(_streamkap_ts_ms, _streamkap_deleted)
PARTITION BY toYYYYMM(renews_on) ORDER BY id
SETTINGS max_bytes_to_merge_at_max_space_in_pool = 1
COMMENT 'Background merges are off here, so that the duplicates wait for you';

-- The snapshot, then upgrades, renewals that move a row to another partition, and cancellations.
INSERT INTO cdc.subscriptions SETTINGS optimize_on_insert = 0
SELECT id, 1 + id % 2000, if(change = 'upgrade', 'business', ['starter', 'team'][1 + id % 2]), 1 + id % 9 + if(change = 'upgrade', 5, 0),
  toStartOfMonth(today()) + toIntervalMonth(month + (change = 'renewal')) + id % 28, change = 'cancellation',
  toUnixTimestamp64Milli(now64(3)) - age - id AS arrived, arrived - 640 - id % 500, rowNumberInAllBlocks()
FROM (SELECT number + 1 AS id, toUInt8(sqrt(cityHash64(number) % 64)) AS month FROM numbers(24000))
ARRAY JOIN ['snapshot', 'upgrade', 'renewal', 'cancellation'] AS change, [86400000, 7200000, 3600000, 20000] AS age
WHERE change = 'snapshot' OR (change = 'upgrade' AND month > 1 AND id % (11 - month) = 0)
  OR (change = 'renewal' AND month < 4 AND id % 12 = 0) OR (change = 'cancellation' AND id % 19 = 0);

CREATE TABLE cdc.shipments (
  id UInt64, order_id UInt64, status LowCardinality(String),
  __deleted Bool, _streamkap_ts_ms Int64, _streamkap_source_ts_ms Int64, _streamkap_offset Int64, _streamkap_op LowCardinality(String)
) ENGINE = MergeTree ORDER BY id;

-- Each step of a shipment is a row, and one batch was delivered twice.
INSERT INTO cdc.shipments
SELECT id, 3 * id, ['packed', 'shipped', 'delivered'][step], step = 2 AND id % 30 = 1,
  toUnixTimestamp64Milli(now64(3)) - 240000 - (3 - step) * 3600000 - id AS arrived, arrived - 2300, 3 * id + step, multiIf(step = 1, 'c', step = 2 AND id % 30 = 1, 'd', 'u')
FROM (SELECT 1 + number % 5000 AS id FROM numbers(5400))
ARRAY JOIN range(1, 2 + id % 3) AS step;

CREATE TABLE cdc.accounts (
  id UInt64, email String, _peerdb_synced_at DateTime64(9), _peerdb_is_deleted Int8, _peerdb_version Int64
) ENGINE = ReplacingMergeTree(_peerdb_version) ORDER BY id
COMMENT 'The engine has no delete argument, so FINAL returns the tombstones';

INSERT INTO cdc.accounts
SELECT number + 1, concat('customer', toString(number + 1), '@example.com'), now64(9) - toIntervalHour(5), number % 50 = 0, 1 FROM numbers(2000);

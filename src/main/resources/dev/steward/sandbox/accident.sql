DELETE FROM shop.order_items WHERE order_id BETWEEN 20001 AND 20750;
INSERT INTO shop.order_items SELECT 25001 + intDiv(number, 2), 1 + cityHash64(number) % 300, 1 + number % 3 FROM numbers(400);

-- The end of a script of `history`. Loads may cover different nights, and these statements make one
-- account of them. Comments are left out of the program.

-- The rows of a renamed host go by its new name, as `history` has them.
UPDATE events SET host = (
  SELECT r.host FROM events r WHERE r.rule = 'host-renamed' AND r.old_value = events.host
    AND r.began_at > events.began_at ORDER BY r.began_at LIMIT 1)
WHERE host IN (SELECT old_value FROM events WHERE rule = 'host-renamed') AND EXISTS (
  SELECT 1 FROM events r WHERE r.rule = 'host-renamed' AND r.old_value = events.host
    AND r.began_at > events.began_at AND r.host <> events.host);

-- One finding has two ids if a late report moved its start, or if its devices recovered apart. The
-- row that was checked later stays, or else the one that knows its start more closely.
DELETE FROM events WHERE EXISTS (
  SELECT 1 FROM events o WHERE o.host = events.host AND o.finding_key = events.finding_key
    AND o.before_at < events.began_at AND events.before_at < o.began_at
    AND coalesce(events.ended_at > o.began_at, TRUE)
    AND (o.checked_at > events.checked_at OR (o.checked_at = events.checked_at
      AND (o.began_at < events.began_at OR (o.began_at = events.began_at AND o.before_at > events.before_at)))));

-- Reports that start after a loss show its repair as a gain. That gain ends the loss, and goes.
UPDATE events SET (status, ended_at, checked_at) = (
  SELECT 'resolved', min(o.began_at), min(o.began_at) FROM events o
  WHERE o.host = events.host AND o.gain_key = events.loss_key AND o.began_at > events.checked_at)
WHERE ended_at IS NULL AND EXISTS (
  SELECT 1 FROM events o
  WHERE o.host = events.host AND o.gain_key = events.loss_key AND o.began_at > events.checked_at);

DELETE FROM events WHERE gain_key IS NOT NULL AND EXISTS (
  SELECT 1 FROM events o
  WHERE o.host = events.host AND o.loss_key = events.gain_key AND o.ended_at = events.began_at);

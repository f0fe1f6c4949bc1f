-- The end of a script of `history`. Loads may cover different nights, and these statements make one
-- account of them. In each, `o` is another row of the same host and subject. Comments are left out
-- of the program.

-- The rows of this load have a load_order of 0 so far.
UPDATE events SET load_order = (SELECT max(load_order) + 1 FROM events) WHERE load_order = 0;

-- Rows that were written before a rename take the new name, as `history` has it. A machine that has
-- just taken the old name has a later `named_at`.
UPDATE events SET (host, named_at) = (
  SELECT r.host, r.named_at FROM events r WHERE r.rule = 'host-renamed'
    AND r.old_value = events.host AND r.before_at >= events.named_at ORDER BY r.began_at LIMIT 1)
WHERE EXISTS (
  SELECT 1 FROM events r WHERE r.rule = 'host-renamed'
    AND r.old_value = events.host AND r.before_at >= events.named_at);

-- One finding has two ids if a late or a deleted report moved its start, or if its devices recovered
-- apart. The row that was checked later stays, and takes the other's start if that is closer.
UPDATE events SET status = 'replaced' WHERE EXISTS (
  SELECT 1 FROM events o
  WHERE (o.host, o.subject_key, o.rule) = (events.host, events.subject_key, events.rule)
    AND o.before_at < events.began_at AND events.before_at < o.began_at
    AND coalesce(events.ended_at > o.began_at, TRUE) AND o.load_order <> events.load_order
    AND (o.checked_at, o.load_order) > (events.checked_at, events.load_order));

UPDATE events SET (before_at, began_at) = (
  SELECT o.before_at, o.began_at FROM events o
  WHERE (o.host, o.subject_key, o.rule) = (events.host, events.subject_key, events.rule)
    AND o.status = 'replaced' AND o.before_at >= events.before_at AND o.began_at <= events.began_at
  ORDER BY o.began_at LIMIT 1)
WHERE status <> 'replaced' AND EXISTS (
  SELECT 1 FROM events o
  WHERE (o.host, o.subject_key, o.rule) = (events.host, events.subject_key, events.rule)
    AND o.status = 'replaced' AND o.before_at >= events.before_at AND o.began_at <= events.began_at);

DELETE FROM events WHERE status = 'replaced';

-- A fault in the first report of a load, such as a crashed driver, goes on from a stored one.
UPDATE events SET (status, ended_at, checked_at) = (
  SELECT o.status, o.ended_at, o.checked_at FROM events o
  WHERE (o.host, o.subject_key) = (events.host, events.subject_key) AND o.before_at IS NULL
    AND o.began_at >= events.began_at AND o.began_at <= events.checked_at
    AND o.checked_at > events.checked_at ORDER BY o.checked_at DESC LIMIT 1)
WHERE ended_at IS NULL AND EXISTS (
  SELECT 1 FROM events o
  WHERE (o.host, o.subject_key) = (events.host, events.subject_key) AND o.before_at IS NULL
    AND o.began_at >= events.began_at AND o.began_at <= events.checked_at
    AND o.checked_at > events.checked_at);

DELETE FROM events WHERE before_at IS NULL AND EXISTS (
  SELECT 1 FROM events o
  WHERE (o.host, o.subject_key) = (events.host, events.subject_key) AND o.loss_key IS NOT NULL
    AND (o.began_at < events.began_at OR (o.began_at = events.began_at AND o.before_at IS NOT NULL))
    AND coalesce(o.ended_at > events.began_at, TRUE));

-- Reports that start after a loss show its repair as a gain. A gain that undoes exactly one loss
-- ends it, and goes. After any other gain, or the same loss again, it may or may not be over.
UPDATE events SET (status, ended_at, checked_at) = (
  SELECT CASE WHEN events.status = 'other' THEN 'other' ELSE 'resolved' END,
    min(o.began_at), min(o.began_at) FROM events o
  WHERE (o.host, o.subject_key) = (events.host, events.subject_key)
    AND o.gain_key = events.loss_key AND o.began_at > events.checked_at)
WHERE ended_at IS NULL AND EXISTS (
  SELECT 1 FROM events o WHERE (o.host, o.subject_key) = (events.host, events.subject_key)
    AND o.gain_key = events.loss_key AND o.began_at > events.checked_at
    AND NOT EXISTS (
      SELECT 1 FROM events rival WHERE (rival.host, rival.subject_key) = (o.host, o.subject_key)
        AND rival.loss_key = o.gain_key AND rival.id <> events.id
        AND rival.ended_at IS NULL AND rival.began_at < o.began_at));

DELETE FROM events WHERE gain_key IS NOT NULL AND EXISTS (
  SELECT 1 FROM events o WHERE (o.host, o.subject_key) = (events.host, events.subject_key)
    AND o.loss_key = events.gain_key AND o.ended_at = events.began_at);

UPDATE events SET status = 'unsure' WHERE status = 'open' AND EXISTS (
  SELECT 1 FROM events o WHERE (o.host, o.subject_key) = (events.host, events.subject_key)
    AND (o.gain_key IS NOT NULL OR (o.loss_key = events.loss_key AND o.locations IS NOT NULL))
    AND o.began_at > events.checked_at);

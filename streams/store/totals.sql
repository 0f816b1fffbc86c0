-- Totals that triggers keep, so that no read has to count.

CREATE TRIGGER item_added AFTER INSERT ON items BEGIN
    UPDATE collections
    SET items = items + 1, bytes = bytes + new.size,
        documents = documents + (new.kind = 'document'),
        videos = videos + (new.kind = 'video'), recordings = recordings + (new.kind = 'audio')
    WHERE id = new.collection AND NOT new.missing;
    UPDATE collections SET missing = missing + 1 WHERE id = new.collection AND new.missing;
END;
CREATE TRIGGER item_removed AFTER DELETE ON items BEGIN
    UPDATE collections
    SET items = items - 1, bytes = bytes - old.size,
        documents = documents - (old.kind = 'document'),
        videos = videos - (old.kind = 'video'), recordings = recordings - (old.kind = 'audio')
    WHERE id = old.collection AND NOT old.missing;
    UPDATE collections SET missing = missing - 1 WHERE id = old.collection AND old.missing;
END;
CREATE TRIGGER group_added AFTER INSERT ON groups BEGIN
    UPDATE collections
    SET copies = copies + (new.kind = 'copies') * new.tally,
        wasted_bytes = wasted_bytes + new.wasted_bytes,
        scenes = scenes + (new.kind = 'scene') * new.tally,
        versions = versions + (new.kind = 'scene') * (1 - new.tally),
        topics = topics + (new.kind = 'topic'),
        moments = moments + (new.kind = 'moment'),
        occasions = occasions + (new.kind = 'occasion'),
        people = people + (new.kind = 'person') * new.tally
    WHERE id = new.collection;
END;
CREATE TRIGGER group_removed AFTER DELETE ON groups BEGIN
    UPDATE collections
    SET copies = copies - (old.kind = 'copies') * old.tally,
        wasted_bytes = wasted_bytes - old.wasted_bytes,
        scenes = scenes - (old.kind = 'scene') * old.tally,
        versions = versions - (old.kind = 'scene') * (1 - old.tally),
        topics = topics - (old.kind = 'topic'),
        moments = moments - (old.kind = 'moment'),
        occasions = occasions - (old.kind = 'occasion'),
        people = people - (old.kind = 'person') * old.tally
    WHERE id = old.collection;
END;
CREATE TRIGGER failure_added AFTER INSERT ON ledger WHEN new.kind = 'failed' BEGIN
    UPDATE collections SET skipped = skipped + 1 WHERE id = new.collection;
END;
CREATE TRIGGER failure_removed AFTER DELETE ON ledger WHEN old.kind = 'failed' BEGIN
    UPDATE collections SET skipped = skipped - 1 WHERE id = old.collection;
END;

CREATE TABLE text_totals (
    collection INTEGER NOT NULL,
    field TEXT NOT NULL,
    language TEXT NOT NULL,
    texts INTEGER NOT NULL,
    length INTEGER NOT NULL,
    PRIMARY KEY (collection, field, language)
) WITHOUT ROWID;
CREATE TRIGGER text_added AFTER INSERT ON texts BEGIN
    INSERT INTO text_totals VALUES (new.collection, new.field, new.language, 1, new.length)
    ON CONFLICT DO UPDATE SET texts = texts + 1, length = length + new.length;
END;
CREATE TRIGGER text_removed AFTER DELETE ON texts BEGIN
    UPDATE text_totals SET texts = texts - 1, length = length - old.length
    WHERE collection = old.collection AND field = old.field AND language = old.language;
    DELETE FROM text_totals WHERE collection = old.collection AND texts = 0;
END;

CREATE TABLE person_totals (
    collection INTEGER NOT NULL,
    person TEXT NOT NULL,
    faces INTEGER NOT NULL,  -- in all items
    photos INTEGER NOT NULL,  -- with copies counted once
    PRIMARY KEY (collection, person)
) WITHOUT ROWID;

-- A subroutine: a row put here counts a face in or out.
CREATE VIEW face_count (collection, number, person, picture, photo, sign) AS SELECT 0, 0, 0, 0, 0, 0;
CREATE TRIGGER face_counted INSTEAD OF INSERT ON face_count WHEN new.person IS NOT NULL BEGIN
    INSERT INTO person_totals
    SELECT new.collection, new.person,
        new.sign * (
            SELECT count(*) FROM items WHERE collection = new.collection AND sha256 = new.picture
        ),
        new.sign * NOT EXISTS (
            SELECT 1 FROM faces INDEXED BY faces_by_photo
            WHERE collection = new.collection AND photo BETWEEN whole AND whole || 'A'
                AND person = new.person AND number <> new.number
        )
    -- What follows an @ tells a video's keyframes apart, and A is the next character.
    FROM (SELECT substr(new.photo, 1, instr(new.photo || '@', '@') - 1) AS whole) WHERE true
    ON CONFLICT DO UPDATE SET faces = faces + excluded.faces, photos = photos + excluded.photos;
    DELETE FROM person_totals WHERE collection = new.collection AND person = new.person AND NOT photos;
END;
CREATE TRIGGER face_changed AFTER UPDATE OF person, photo ON faces
WHEN (old.person, old.photo) IS NOT (new.person, new.photo) BEGIN
    INSERT INTO face_count VALUES
        (old.collection, old.number, old.person, old.picture, old.photo, -1),
        (new.collection, new.number, new.person, new.picture, new.photo, 1);
END;
CREATE TRIGGER face_removed AFTER DELETE ON faces BEGIN
    INSERT INTO face_count VALUES (old.collection, old.number, old.person, old.picture, old.photo, -1);
END;

-- Another: it counts the faces of an item whose picture is known already.
CREATE VIEW item_count (collection, picture, sign) AS SELECT 0, 0, 0;
CREATE TRIGGER item_counted INSTEAD OF INSERT ON item_count BEGIN
    UPDATE person_totals SET faces = faces + new.sign * shown
    FROM (
        SELECT person AS who, count(*) AS shown FROM faces INDEXED BY faces_by_picture
        WHERE collection = new.collection AND picture = new.picture GROUP BY person
    )
    WHERE collection = new.collection AND person = who;
END;
CREATE TRIGGER item_shown AFTER INSERT ON items BEGIN
    INSERT INTO item_count VALUES (new.collection, new.sha256, 1);
END;
CREATE TRIGGER item_hidden AFTER DELETE ON items BEGIN
    INSERT INTO item_count VALUES (old.collection, old.sha256, -1);
END;

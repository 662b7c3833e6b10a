// Bullet or foreign bodies
// definition: A bullet, a fragment or another object in the body that no doctor put there.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'foreign_body'})
RETURN f.id AS finding

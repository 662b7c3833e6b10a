// PICC implant
// definition: A peripherally inserted central catheter is in the body.
// denied_by: support_device
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'picc'})
RETURN f.id AS finding

// Hernia
// column: Hernia
// definition: An abdominal organ has pushed up through the diaphragm, most often at the hiatus.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'hernia'})
RETURN f.id AS finding

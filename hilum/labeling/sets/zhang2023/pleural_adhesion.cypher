// Pleural adhesion
// definition: The two layers of the pleura are stuck together, and may tent the diaphragm.
// denied_by: pleural_abnormality
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'pleural_adhesion'})
RETURN f.id AS finding

// Vascular calcification
// definition: Calcium in the wall of the aorta or of another vessel.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'vascular_calcification'})
RETURN f.id AS finding
